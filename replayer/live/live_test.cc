// What needs no connection. The tests of each protocol's part drive whole sessions.

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "replayer/live/id_translator.h"
#include "replayer/live/live_part.h"
#include "replayer/live/recorded_end.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class IdTranslatorTest : public testing::Test {
 protected:
  Message Make(std::string_view name, std::string_view fields) {
    const Value content = Value::Object({{"message", name}, {"fields", QuotedJson(fields)}});
    return toy::GetCodec().Decode(
        {1}, arena_.Copy(toy::GetCodec().EncodeFields({1}, content).value()), arena_);
  }

  void Spawn(IdTranslator::Source source, int id, std::string_view name) {
    ids_.Note(source, {1}, Make("Spawn", fmt::format("{{'id':{},'name':'{}'}}", id, name)));
  }

  Arena arena_;
  IdTranslator ids_{toy::GetCodec()};
};

TEST_F(IdTranslatorTest, TheNthOfAKindStandsForTheNthOfThatKind) {
  Spawn(IdTranslator::kRecorded, 1, "ant");
  Spawn(IdTranslator::kRecorded, 2, "bee");
  Spawn(IdTranslator::kRecorded, 3, "ant");
  Spawn(IdTranslator::kLive, 20, "bee");
  Spawn(IdTranslator::kLive, 10, "ant");
  const Message move = Make("Move", "{'id':3,'x':2,'target':2}");
  EXPECT_TRUE(ids_.LacksEntity(move));

  Spawn(IdTranslator::kLive, 30, "ant");
  EXPECT_FALSE(ids_.LacksEntity(move));
  EXPECT_EQ(ids_.Translate({1}, move), ToBuffer(Make("Move", "{'id':30,'x':2,'target':20}").bytes));
}

TEST_F(IdTranslatorTest, AnEntityThatNeverComesKeepsItsIdAndIsAwaitedOnce) {
  Spawn(IdTranslator::kRecorded, 1, "ant");
  const Message move = Make("Move", "{'id':1}");
  ids_.GiveUpOn(move);
  EXPECT_FALSE(ids_.LacksEntity(move));
  EXPECT_EQ(ids_.Translate({1}, move), ToBuffer(move.bytes));
}

class RecordedEndTest : public testing::Test {
 protected:
  RecordedEndTest() {
    script_.Send("client:a", "server:s", "Login", "{'user':'Ann'}");
    script_.Send("client:b", "server:s", "Login", "{'user':'Bob'}");
    script_.Event("client:b", "server:s", "gap");
  }

  Result<RecordedEnd> Choose(bool is_client, std::vector<std::string> names = {}) {
    return ChooseRecordedEnd(protocols_, *script_.Open(), is_client, std::move(names));
  }

  LivePart part_{
      .make_framing = [](const Link& /*link*/) { return std::unique_ptr<LiveFraming>(); }};
  ProtocolList protocols_ = {{.codec = toy::GetCodec(), .live = &part_}};
  Script script_{protocols_, {.protocol = "toy", .version = 1}};
};

TEST_F(RecordedEndTest, TheFirstLinkIsTakenUnlessAnotherIsNamed) {
  const RecordedEnd first = Choose(true).value();
  EXPECT_EQ(first.opening.at(0).view().from().Label(), "client:a");
  EXPECT_THAT(first.notes, ElementsAre(HasSubstr("--link chooses another")));
  EXPECT_FALSE(first.has_losses);

  const RecordedEnd named = Choose(true, {"client:b"}).value();
  EXPECT_EQ(named.opening.at(0).view().from().Label(), "client:b");
  EXPECT_TRUE(named.has_losses);
}

TEST_F(RecordedEndTest, WhyNoLinkWillDoIsSaid) {
  EXPECT_THAT(Choose(false).error().message, HasSubstr("no link on which a server"));
  EXPECT_THAT(Choose(true, {"client:z"}).error().message, HasSubstr("--link selects no link"));
  part_ = {.instead = "use its hook"};
  EXPECT_EQ(Choose(true).error().message,
            "wiretape cannot speak toy to a live program; use its hook");
}

}  // namespace
}  // namespace wiretape
