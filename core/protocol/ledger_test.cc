#include "core/protocol/ledger.h"

#include <gmock/gmock.h>

#include "core/protocol/record_decoder.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The toy protocol with two messages that have no layout, and a complete list of ids.
class PartlyKnownCodec : public Codec {
 public:
  PartlyKnownCodec() : Codec(toy::GetCodec().traits()), catalog_(*toy::GetCodec().CatalogFor({1})) {
    catalog_.Add({.id = 5, .name = "Weather", .is_peripheral = true});
    catalog_.Add({.id = 6, .name = "Teleport"});
    catalog_.has_every_id = true;
  }
  const Catalog* CatalogFor(Context context) const override {
    return context.version == 1 ? &catalog_ : nullptr;
  }

 private:
  Catalog catalog_;
};

class LedgerTest : public testing::Test {
 protected:
  void Bytes(std::string_view hex, std::string_view more = "") {
    script_.Line(fmt::format("{{'hex':'{}'{}}}", hex, more));
  }
  void Remove() { Bytes("0407000000"); }

  Ledger Filled() const {
    Ledger ledger;
    RecordDecoder decoder(protocols_);
    for (const OwnedRecord& owned : script_.records()) {
      const Record record = owned.view();
      if (record.is_message()) {
        ledger.AddMessage(decoder.CodecOf(record), record, decoder.Decode(record));
      } else {
        ledger.AddEvent(record);
      }
    }
    return ledger;
  }

  std::vector<std::string> Entries() const {
    std::vector<std::string> lines;
    for (const Ledger::Entry& entry : Filled().Entries())
      lines.push_back((entry.is_loss ? "loss: " : "") + entry.text);
    return lines;
  }

  PartlyKnownCodec codec_;
  ProtocolList protocols_ = {{.codec = codec_}};
  Script script_{protocols_, {.protocol = "toy", .version = 1}};
};

TEST_F(LedgerTest, WhatIsDecodedLeavesNoEntry) {
  Remove();
  EXPECT_THAT(Entries(), IsEmpty());
  EXPECT_EQ(Filled().decoded_percent(), 100);
}

TEST_F(LedgerTest, ALateStartIsListedAndIsNoLoss) {
  script_.Event("server:s", "client:c", "mid_connection");
  Remove();
  EXPECT_THAT(Entries(), testing::ElementsAre("what came before the recording began"));
  EXPECT_FALSE(Filled().has_losses());
  EXPECT_EQ(Filled().decoded_percent(), 100);
}

TEST_F(LedgerTest, AnOpaqueMessageIsALossOnlyIfItMayConcernEntities) {
  Bytes("05");
  Bytes("63");
  Bytes("06", ",'phase':'login'");
  EXPECT_THAT(Entries(), ElementsAre("3 messages without a known layout"));
  EXPECT_FALSE(Filled().has_losses());
  Bytes("06");
  EXPECT_EQ(Entries().back(), "loss: 1 message without a known layout, which may concern entities");
  EXPECT_TRUE(Filled().has_losses());
}

TEST_F(LedgerTest, OneLinkOfAnUnknownVersionIsALossOnceItPlays) {
  Remove();
  Bytes("00", ",'version':9,'link':'b','phase':'status'");
  EXPECT_FALSE(Filled().has_losses());
  Bytes("00", ",'version':9,'link':'b'");
  EXPECT_THAT(Entries(), ElementsAre("loss: 2 messages of toy 9, for which there are no layouts"));
}

TEST_F(LedgerTest, MalformedMessagesAreCountedApartWithTheFirstOnesRecord) {
  Remove();
  Bytes("04");
  Bytes("0407");
  EXPECT_THAT(Entries(), IsEmpty());
  EXPECT_EQ(Filled().malformed().count, 2);
  EXPECT_EQ(Filled().malformed().first_record, 1);
}

TEST_F(LedgerTest, TheDecodedShareCountsALossAsOneMessage) {
  EXPECT_EQ(Filled().decoded_percent(), 0);
  Remove();
  Remove();
  Bytes("05");
  script_.Event("server:s", "client:c", "gap");
  EXPECT_EQ(Filled().decoded_percent(), 50);
}

TEST_F(LedgerTest, MostlyUnlistedIdsMeanAnotherVersion) {
  Remove();
  Bytes("63");
  EXPECT_FALSE(Filled().seems_misread());
  Bytes("63");
  EXPECT_TRUE(Filled().seems_misread());
}

}  // namespace
}  // namespace wiretape
