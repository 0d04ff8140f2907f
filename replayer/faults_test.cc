#include "replayer/faults.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "core/base/random.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

constexpr uint64_t kSeeds = 20;

// Traffic in both directions and both classes on two links, with a gap now and then.
class FaultsTest : public testing::Test {
 protected:
  FaultsTest() {
    Random random(1);
    for (int i = 1; i <= 300; ++i) {
      std::string_view from = "server:s";
      std::string_view to = random.OneIn(2) ? "client:a" : "client:b";
      if (random.OneIn(2)) std::swap(from, to);
      script_.Send(from, to, "Move", fmt::format("{{'id':{}}}", i),
                   random.OneIn(2) ? "{'delivery':'sequenced'}" : "{}");
      if (i % 100 == 50) script_.Event(from, to, "gap");
    }
  }

  Record Original(uint64_t number) const { return script_.records()[number].view(); }

  // The numbers of the records, in the order in which they arrive.
  std::vector<uint64_t> Arrivals(uint64_t seed) const {
    std::vector<uint64_t> numbers;
    const Status read = ForEachRecord(*WithFaults(script_.Open(), seed), [&](const Record& record) {
      EXPECT_TRUE(std::ranges::equal(record.payload, Original(record.number).payload));
      numbers.push_back(record.number);
    });
    EXPECT_TRUE(read);
    return numbers;
  }

  Script script_{toy::Protocols(), {.protocol = "toy", .version = 1}};
};

TEST_F(FaultsTest, TheSeedDecidesTheOrder) {
  EXPECT_EQ(Arrivals(1), Arrivals(1));
  EXPECT_NE(Arrivals(1), Arrivals(2));
  EXPECT_FALSE(std::ranges::is_sorted(Arrivals(1)));
}

TEST_F(FaultsTest, OnlySequencedMessagesAreLostAndNothingComesTwice) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const std::vector<uint64_t> arrivals = Arrivals(seed);
    EXPECT_LT(arrivals.size(), script_.records().size());
    for (uint64_t number = 0; number < script_.records().size(); ++number) {
      const auto copies = std::ranges::count(arrivals, number);
      EXPECT_LE(copies, 1);
      EXPECT_TRUE(copies == 1 || Original(number).delivery == Delivery::kSequenced) << number;
    }
  }
}

TEST_F(FaultsTest, EachSenderKeepsItsOrderWithinALinkAndClass) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    std::map<std::tuple<uint32_t, uint8_t, Delivery>, std::vector<uint64_t>> queues;
    for (const uint64_t number : Arrivals(seed)) {
      const Record record = Original(number);
      queues[{record.link->id, record.sender, record.delivery}].push_back(number);
    }
    for (const auto& [key, numbers] : queues) EXPECT_TRUE(std::ranges::is_sorted(numbers)) << seed;
  }
}

TEST_F(FaultsTest, NothingPassesAnEvent) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const std::vector<uint64_t> arrivals = Arrivals(seed);
    for (auto event = arrivals.begin(); event != arrivals.end(); ++event) {
      if (Original(*event).is_message()) continue;
      EXPECT_LT(*std::max_element(arrivals.begin(), event), *event);
      EXPECT_GT(*std::min_element(event + 1, arrivals.end()), *event);
    }
  }
}

TEST(FaultsErrorTest, AnErrorOfTheSourceIsPassedOn) {
  struct Unreadable : RecordSource {
    Result<const Record*> Next() override { return Fail("the disk is gone"); }
  };
  EXPECT_EQ(WithFaults(std::make_unique<Unreadable>(), 1)->Next().error().message,
            "the disk is gone");
}

}  // namespace
}  // namespace wiretape
