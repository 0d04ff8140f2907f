#include "replayer/faults.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "core/base/random.h"
#include "core/base/recent_map.h"

namespace wiretape {
namespace {

constexpr int64_t kLongestDelay = 32;  // In records.
constexpr uint64_t kOneDelayedIn = 3;
constexpr uint64_t kOneLostIn = 10;
constexpr size_t kRememberedLinks = 10'000;

// Gives each record a place in the output, at or after its place in the input, and holds it until
// the input has got that far.
class FaultySource : public RecordFilter {
 public:
  FaultySource(std::unique_ptr<RecordSource> source, uint64_t seed)
      : RecordFilter(std::move(source)), random_(seed) {}

  Result<const Record*> Next() override {
    while (!ended_ && (held_.empty() || held_.begin()->first > position_)) {
      Result<const Record*> next = source().Next();
      if (!next) return next;
      ended_ = *next == nullptr;
      if (!ended_) Hold(**next);
    }
    if (held_.empty()) return nullptr;
    lent_ = std::move(held_.extract(held_.begin()).mapped());
    current_ = lent_->view();
    return &current_;
  }

 private:
  // A queue holds the messages of one sender in one delivery class. They never pass each other.
  static constexpr size_t kQueuesPerLink = 4;

  void Hold(const Record& record) {
    ++position_;
    const bool may_be_lost = record.is_message() && record.delivery == Delivery::kSequenced;
    if (may_be_lost) {
      const bool is_lost = random_.OneIn(kOneLostIn);
      if (is_lost) return;
    }
    const int64_t place = record.is_message() ? PlaceMessage(record) : PlaceEvent();
    held_.emplace(place, OwnedRecord(record));
  }

  int64_t PlaceMessage(const Record& record) {
    int64_t delay = 0;
    if (random_.OneIn(kOneDelayedIn)) delay = random_.Between(1, kLongestDelay);
    const int queue = 2 * record.sender + static_cast<int>(record.delivery);
    int64_t& last_in_queue = last_places_[record.link->id][queue];
    last_in_queue = std::max(last_in_queue, position_ + delay);
    latest_ = std::max(latest_, last_in_queue);
    return last_in_queue;
  }

  // Nothing passes an event, so that connections keep their order.
  int64_t PlaceEvent() {
    latest_ = std::max(latest_, position_);
    position_ = latest_;
    return position_;
  }

  Random random_;
  int64_t position_ = 0;  // No record that is still to be read gets a place before this.
  int64_t latest_ = 0;    // The highest place that has been given.
  bool ended_ = false;
  std::multimap<int64_t, OwnedRecord> held_;  // By place, and then in the order of the input.
  RecentMap<uint32_t, std::array<int64_t, kQueuesPerLink>> last_places_{kRememberedLinks};
  std::optional<OwnedRecord> lent_;  // What `current_` points into.
  Record current_;
};

}  // namespace

std::unique_ptr<RecordSource> WithFaults(std::unique_ptr<RecordSource> source, uint64_t seed) {
  return std::make_unique<FaultySource>(std::move(source), seed);
}

}  // namespace wiretape
