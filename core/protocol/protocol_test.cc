#include <gmock/gmock.h>

#include "core/protocol/endpoint_label.h"
#include "core/protocol/protocol_list.h"
#include "core/protocol/record_decoder.h"
#include "core/protocol/selection.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;

// A protocol without messages, to which entity 7 is also known as 8.
class AliasCodec : public Codec {
 public:
  AliasCodec() : Codec({.name = "alias"}) {}
  const Catalog* CatalogFor(Context /*context*/) const override { return nullptr; }
  std::optional<EntityAlias> AliasIn(const Message& /*message*/) const override {
    return EntityAlias{.id = 7, .alias = 8};
  }
};

TEST(ProtocolListTest, KeepsItsOrderAndItsPointersAsItGrows) {
  const AliasCodec alias;
  ProtocolList list = {{.codec = toy::GetCodec()}};
  const Protocol* first = list.Find("toy");
  ASSERT_TRUE(list.Add({.codec = alias}));
  EXPECT_EQ(&*list.begin(), first);
  EXPECT_EQ(list.FindCodec("alias"), &alias);
  EXPECT_EQ(list.Named("toy").value(), first);
  EXPECT_EQ(list.Named("chess").error().message,
            "unknown protocol \"chess\"; use one of: toy, alias");
}

TEST(ProtocolListTest, RefusesANameTwiceAndGivesNullForAnUnknownOne) {
  ProtocolList list = {{.codec = toy::GetCodec()}};
  EXPECT_EQ(list.Add({.codec = toy::GetCodec()}).error().message,
            "there is a protocol called \"toy\" already");
  EXPECT_EQ(list.Find("chess"), nullptr);
  EXPECT_EQ(list.FindCodec("chess"), nullptr);
}

TEST(EndpointLabelTest, NeedsOneOfTheProtocolsRoles) {
  EXPECT_EQ(ParseEndpoint(toy::GetCodec(), "server:a:b").value(), (Endpoint{"server", "a:b"}));
  EXPECT_EQ(ParseEndpoint(toy::GetCodec(), "client").value(), Endpoint{"client"});
  EXPECT_EQ(ParseEndpoint(toy::GetCodec(), "boss:1").error().message,
            "\"boss:1\" is not ROLE:NAME with one of the roles of toy: server, client");
  EXPECT_FALSE(ParseEndpoint(toy::GetCodec(), ":nameless"));
}

TEST(EndpointLabelTest, MayBeAsLongAsATraceCanStore) {
  std::string label = "server:";
  label.resize(kMaxNameBytes, 'x');
  EXPECT_TRUE(ParseEndpoint(toy::GetCodec(), label));
  EXPECT_FALSE(ParseEndpoint(toy::GetCodec(), label + "x"));
}

// Four messages, a second apart from the time 10 s on.
class TrafficTest : public testing::Test {
 protected:
  TrafficTest() {
    script_.Wait(10 * kSecond);
    Send("client:a", "Spawn", "{'id':7}");
    Send("client:b", "Spawn", "{'id':8}");
    Send("client:a", "Move", "{'id':9,'target':7}");
    Send("client:b", "Remove", "{'id':8}");
  }

  void Send(std::string_view to, std::string_view message, std::string_view fields) {
    script_.Send("server:s", to, message, fields);
    script_.Wait(kSecond);
  }

  Record At(size_t number) const { return script_.records()[number].view(); }

  std::vector<uint64_t> Selected(const Codec* codec = &toy::GetCodec()) {
    std::vector<uint64_t> numbers;
    for (const OwnedRecord& owned : script_.records()) {
      const Record record = owned.view();
      if (!selection_.MatchesPlace(record)) continue;
      if (record.is_message() && !selection_.MatchesContent(codec, record, decoder_.Decode(record)))
        continue;
      numbers.push_back(record.number);
    }
    return numbers;
  }

  Script script_{toy::Protocols(), {.protocol = "toy", .version = 1}};
  RecordDecoder decoder_{toy::Protocols()};
  Selection selection_;
};

TEST_F(TrafficTest, ARecordIsDecodedByTheCodecOfItsLink) {
  const Message& spawn = decoder_.Decode(At(0));
  EXPECT_EQ(spawn.subject(), 7);
  EXPECT_EQ(decoder_.LastingEffectOf(At(0), spawn), LastingEffect::kOnEntity);
  EXPECT_EQ(InspectRecord(toy::Protocols(), At(3)).fields, QuotedJson("{'id':8}"));
}

TEST_F(TrafficTest, AMessageOfAnUnknownProtocolIsOpaque) {
  Link link = *At(0).link;
  link.protocol = "chess";
  Record record = At(0);
  record.link = &link;
  EXPECT_TRUE(decoder_.Decode(At(0)).decoded());
  const Message& unknown = decoder_.Decode(record);
  EXPECT_EQ(unknown.outcome, Outcome::kOpaque);
  EXPECT_EQ(decoder_.LastingEffectOf(record, unknown), LastingEffect::kNone);
  EXPECT_EQ(InspectRecord(toy::Protocols(), record).problem.cause, "the protocol is not known");
}

TEST_F(TrafficTest, AnEmptySelectionTakesEverything) {
  EXPECT_THAT(Selected(), ElementsAre(0, 1, 2, 3));
  EXPECT_FALSE(selection_.window());
  EXPECT_FALSE(selection_.looks_at_content());
}

TEST_F(TrafficTest, RangesIncludeTheirEndsAndTheWindowSpansThemAll) {
  selection_.records = {{3, 5}, {1, 1}};
  EXPECT_THAT(Selected(), ElementsAre(1, 3));
  EXPECT_EQ(selection_.window()->first_record, 1);
  EXPECT_EQ(selection_.window()->last_record, 5);
}

TEST_F(TrafficTest, ATimeAfterTheFirstRecordForbidsSkippingThatRecord) {
  selection_.earliest = {.ns = kSecond, .after_first_record = true};
  selection_.latest = {.ns = 12 * kSecond};
  EXPECT_THAT(Selected(), ElementsAre(1, 2));
  EXPECT_FALSE(selection_.window());
}

TEST_F(TrafficTest, ALinkIsChosenByEitherEndAndKeepsTheEventsOfEveryLink) {
  script_.Line("{'event':'gap'}");
  selection_.links = {"client:b"};
  EXPECT_THAT(Selected(), ElementsAre(1, 3, 4));
}

TEST_F(TrafficTest, AnEntityMatchesInAnyFieldAndEveryCriterionMustHold) {
  selection_.entities = {7};
  EXPECT_THAT(Selected(), ElementsAre(0, 2));
  selection_.messages = {"Move", "Remove"};
  EXPECT_THAT(Selected(), ElementsAre(2));
}

TEST_F(TrafficTest, EitherIdOfAnEntitySelectsTheOtherToo) {
  const AliasCodec alias;
  for (const EntityId wanted : {7, 8}) {
    selection_.entities = {wanted};
    EXPECT_THAT(Selected(&alias), ElementsAre(0, 1, 2, 3));
  }
}

}  // namespace
}  // namespace wiretape
