#include "core/record/record.h"

#include <gmock/gmock.h>

#include "core/record/filters.h"
#include "core/record/reopen.h"
#include "core/record/totals.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;

std::shared_ptr<Link> MakeLink(uint32_t id) {
  auto link = std::make_shared<Link>();
  link->id = id;
  link->version = 3;
  link->key = "k";
  link->ends = {Endpoint::Labelled("server:s"), Endpoint::Labelled("client:c")};
  return link;
}

OwnedRecord MessageOn(const std::shared_ptr<Link>& link, std::string_view payload = "x") {
  return OwnedRecord({.link = link.get(), .payload = AsBytes(payload)});
}

// Knows all about itself, and cannot be read.
class BrokenSource : public RecordSource {
 public:
  Result<const Record*> Next() override { return Fail("broken"); }
  std::vector<std::string> Notes() const override { return {"a note"}; }
  std::optional<double> Progress() const override { return 0.5; }
  std::optional<Totals> StoredTotals() override {
    Totals totals;
    totals.Add(MessageOn(MakeLink(0)).view());
    return totals;
  }
};

TEST(RecordTest, TheContextComesFromTheSenderAndALentVersion) {
  const std::shared_ptr<Link> link = MakeLink(0);
  Record record{.link = link.get(), .phase = Phase::kLogin};
  EXPECT_EQ(record.context().version, 3);
  EXPECT_EQ(record.context().phase, Phase::kLogin);
  EXPECT_FALSE(record.context().from_client || record.context().is_borrowed);

  record.sender = 1;
  link->read_as = 2;
  link->ends[1].address = "[2001:db8::1]:5";
  const Context context = record.context();
  EXPECT_EQ(context.version, 2);
  EXPECT_TRUE(context.from_client && context.is_borrowed && context.is_redacted);
}

TEST(RecordTest, AnOwnedRecordOutlivesItsLinkAndPayload) {
  const OwnedRecord owned = MessageOn(MakeLink(4), std::string(100, 'p'));
  EXPECT_EQ(owned.view().link->id, 4);
  EXPECT_EQ(AsText(owned.view().payload), std::string(100, 'p'));
}

TEST(RecordTest, ALinkIsSafeToPrintAndShowsAnUnknownEnd) {
  Link link;
  link.ends[0] = Endpoint::Labelled("client:\x1b");
  EXPECT_EQ(link.ToString(), "client:\\x1b <-> ?");
}

TEST(RecordTest, EveryEventHasANameButAMessageIsNoEvent) {
  for (size_t number = 1; number < kRecordKinds; ++number) {
    const auto kind = static_cast<RecordKind>(number);
    EXPECT_EQ(EventNamed(Name(kind)).value(), kind);
  }
  EXPECT_FALSE(EventNamed("message"));
  EXPECT_EQ(PhaseNamed("login").value(), Phase::kLogin);
  EXPECT_EQ(DeliveryNamed("soon").error().message, "\"soon\" is not one of: reliable, sequenced");
}

TEST(RecordTest, TimesWrapInsteadOfOverflowing) {
  EXPECT_EQ(Elapsed(INT64_MAX, INT64_MIN), 1);
  EXPECT_EQ(Shifted(INT64_MAX, 1), INT64_MIN);
}

TEST(TotalsTest, CountsMessagesAndLossesApartAndTakesNoTimeFromDamage) {
  const std::shared_ptr<Link> link = MakeLink(0);
  Totals totals;
  totals.Add({.time_ns = 9, .link = link.get(), .payload = AsBytes("abc")});
  totals.Add(
      {.time_ns = 5, .link = link.get(), .kind = RecordKind::kRaw, .payload = AsBytes("de")});
  totals.Add({.time_ns = 7, .link = link.get(), .kind = RecordKind::kMidConnection});
  totals.Add({.time_ns = 0, .kind = RecordKind::kDamage, .payload = AsBytes("words")});
  EXPECT_EQ(totals.records(), 4);
  EXPECT_EQ(totals.losses(), 2);
  EXPECT_EQ(totals.message_bytes, 3);
  EXPECT_EQ(totals.unread_bytes, 2);
  EXPECT_EQ(totals.earliest_ns, 5);
  EXPECT_EQ(totals.latest_ns, 9);
  EXPECT_EQ(totals.links.size(), 1);
}

TEST(TotalsTest, LinksBeyondTheLimitAreNotListedButStillCount) {
  Totals totals;
  for (uint32_t id = 0; id < kMaxListedLinks; ++id) totals.Add(MessageOn(MakeLink(id)).view());
  EXPECT_FALSE(totals.has_more_links);
  totals.Add(MessageOn(MakeLink(kMaxListedLinks)).view());

  Totals twice = totals;
  twice.Add(totals);
  EXPECT_TRUE(twice.has_more_links);
  EXPECT_EQ(twice.links.size(), kMaxListedLinks);
  EXPECT_EQ(twice.links.at(0).messages, 2);
  EXPECT_EQ(twice.message_bytes, 2 * (kMaxListedLinks + 1));
}

TEST(FiltersTest, ALinkIsEditedOnceAndAgainOnlyWhenItChanges) {
  const std::shared_ptr<Link> link = MakeLink(0);
  const std::vector<OwnedRecord> records = {MessageOn(link), MessageOn(link),
                                            OwnedRecord({.kind = RecordKind::kGap}),
                                            MessageOn(MakeLink(0))};
  int edits = 0;
  const auto source = EditLinks(std::make_unique<VectorSource>(records), [&](Link& copy) {
    ++edits;
    copy.version = 9;
  });
  const std::vector<OwnedRecord> edited = ReadAll(*source).value();
  EXPECT_EQ(edits, 2);
  EXPECT_EQ(edited[0].view().link->version, 9);
  EXPECT_EQ(edited[1].view().link, edited[0].view().link);
  EXPECT_EQ(edited[2].view().link, &NoLink());
  EXPECT_EQ(link->version, 3);
}

TEST(FiltersTest, AFilterPassesOnWhatItsSourceKnowsAndEditsTheTotalsToo) {
  const auto source =
      EditLinks(std::make_unique<BrokenSource>(), [](Link& copy) { copy.key = "e"; });
  EXPECT_EQ(source->StoredTotals()->links.at(0).link->key, "e");
  EXPECT_THAT(source->Notes(), ElementsAre("a note"));
  EXPECT_EQ(source->Progress(), 0.5);
  EXPECT_EQ(ReadAll(*source).error().message, "broken");
}

TEST(FiltersTest, JoinedSourcesAreNumberedAfreshAndShareNoLink) {
  const std::vector<OwnedRecord> records = {MessageOn(MakeLink(1)), MessageOn(MakeLink(0))};
  std::vector<std::unique_ptr<RecordSource>> sources;
  sources.push_back(std::make_unique<VectorSource>(records));
  sources.push_back(std::make_unique<VectorSource>(records));
  sources.push_back(std::make_unique<BrokenSource>());
  const auto joined = Concatenate(std::move(sources));
  std::vector<std::string> seen;
  const Status read = ForEachRecord(*joined, [&](const Record& record) {
    seen.push_back(fmt::format("{} on {} {}", record.number, record.link->id, record.link->key));
  });
  EXPECT_THAT(seen, ElementsAre("0 on 1 k", "1 on 0 k", "2 on 3 2.k", "3 on 2 2.k"));
  EXPECT_EQ(read.error().message, "broken");
  EXPECT_THAT(joined->Notes(), ElementsAre("a note"));
}

TEST(ReopenTest, EachPassStartsAfreshAndStopsAtTheVisitorsError) {
  const std::vector<OwnedRecord> records = {MessageOn(MakeLink(0), "a"), MessageOn(MakeLink(0))};
  const auto reopen = [&]() -> Result<std::unique_ptr<RecordSource>> {
    return std::make_unique<VectorSource>(records);
  };
  const auto refuse = [](const Record& record) -> Status {
    return Fail("{}", AsText(record.payload));
  };
  EXPECT_EQ(ForEachRecord(Reopen(reopen), refuse).error().message, "a");
  EXPECT_EQ(ForEachRecord(Reopen(reopen), refuse).error().message, "a");
}

}  // namespace
}  // namespace wiretape
