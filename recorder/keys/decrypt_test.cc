#include "recorder/keys/decrypt.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/record.h"
#include "core/testing/toy_protocol.h"
#include "recorder/flows/recorder.h"
#include "recorder/keys/decryptor.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Holds a link's records until its end. Then each encrypted one becomes a message for each byte, if
// the first key is 0102.
class ToyDecryptor : public Decryptor {
 public:
  explicit ToyDecryptor(std::span<const Buffer> keys) : fits_(ToHex(keys[0]) == "0102") {}

  void Receive(const Record& record, Emit /*emit*/) override { held_.emplace_back(record); }

  std::string Finish(const Record& /*last*/, Emit emit) override {
    for (const OwnedRecord& owned : held_) {
      const Record record = owned.view();
      if (!fits_ || record.kind != RecordKind::kEncrypted) {
        emit(record);
        continue;
      }
      for (const uint8_t& byte : record.payload)
        emit(record.With(RecordKind::kMessage, {&byte, 1}));
    }
    return fits_ ? "" : "no key fits";
  }

 private:
  bool fits_;
  std::vector<OwnedRecord> held_;
};

std::unique_ptr<Decryptor> MakeToyDecryptor(std::span<const Buffer> keys) {
  return std::make_unique<ToyDecryptor>(keys);
}

constexpr Recorder kToyRecorder = {
    .decryption = Decryption{.key_bytes = 2, .make_decryptor = MakeToyDecryptor}};

class DecryptTest : public testing::Test {
 protected:
  void Add(uint32_t link_id, RecordKind kind, std::string_view text,
           std::string_view protocol = "toy") {
    const auto link = std::make_shared<Link>();
    link->id = link_id;
    link->key = std::to_string(link_id);
    link->protocol = protocol;
    records_.emplace_back(
        Record{.number = 99, .link = link.get(), .kind = kind, .payload = AsBytes(text)});
  }

  // Each record as "NUMBER KIND TEXT", and then the notes.
  std::vector<std::string> ReadWith(std::string_view key) {
    const auto source =
        Decrypt(protocols_, std::make_unique<VectorSource>(records_), {FromHex(key).value()});
    std::vector<std::string> lines;
    EXPECT_TRUE(ForEachRecord(*source, [&](const Record& record) {
      lines.push_back(
          fmt::format("{} {} {}", record.number, Name(record.kind), AsText(record.payload)));
    }));
    std::ranges::move(source->Notes(), std::back_inserter(lines));
    return lines;
  }

  Result<std::vector<Buffer>> KeysIn(std::string_view text) const {
    return ReadKeys(protocols_, Input::FromBytes("keys", ToBuffer(AsBytes(text))));
  }

  ProtocolList protocols_ = {{.codec = toy::GetCodec(), .recorder = &kToyRecorder}};
  std::vector<OwnedRecord> records_;
};

TEST_F(DecryptTest, ALinkIsFinishedBeforeItsCloseAndRecordsAreNumberedAfresh) {
  Add(1, RecordKind::kMessage, "hello");
  Add(1, RecordKind::kEncrypted, "ab");
  Add(1, RecordKind::kClose, "bye");
  Add(2, RecordKind::kMessage, "other");
  EXPECT_THAT(ReadWith("0102"), ElementsAre("0 message hello", "1 message a", "2 message b",
                                            "3 close bye", "4 message other"));
}

TEST_F(DecryptTest, ALinkThatNeverClosesIsFinishedAtTheEnd) {
  Add(1, RecordKind::kEncrypted, "a");
  Add(2, RecordKind::kEncrypted, "b");
  EXPECT_THAT(ReadWith("0102"), ElementsAre("0 message a", "1 message b"));
}

TEST_F(DecryptTest, ALinkThatNoKeyFitsStaysEncryptedAndIsNamed) {
  Add(1, RecordKind::kEncrypted, "ab");
  EXPECT_THAT(ReadWith("ffff"), ElementsAre("0 encrypted ab", EndsWith("(link 1): no key fits")));
}

TEST_F(DecryptTest, AnUnknownProtocolIsPassedOn) {
  Add(1, RecordKind::kEncrypted, "ab", "other");
  EXPECT_THAT(ReadWith("0102"), ElementsAre("0 encrypted ab"));
}

TEST_F(DecryptTest, AKeyMustHaveASizeThatSomeProtocolTakes) {
  EXPECT_EQ(ParseKey(protocols_, "0102").value(), (Buffer{1, 2}));
  EXPECT_EQ(ParseKey(protocols_, "010203").error().message,
            "a key has 2 bytes for toy, and this has 3");
  EXPECT_THAT(ParseKey(protocols_, "s3cret").error().message, Not(HasSubstr("s3cret")));
  EXPECT_EQ(ParseKey(toy::Protocols(), "0102").error().message, "no protocol takes a key");
}

TEST_F(DecryptTest, AKeyFileMayHaveCommentsButMustHaveAKey) {
  EXPECT_THAT(KeysIn("# ours\r\n0102\r\n0304 # theirs\r\n").value(),
              ElementsAre(Buffer{1, 2}, Buffer{3, 4}));
  EXPECT_EQ(KeysIn("# none\n").error().message, "keys: holds no key");
  EXPECT_THAT(KeysIn("0102\n03\n").error().message, StartsWith("keys: line 2: "));
}

}  // namespace
}  // namespace wiretape
