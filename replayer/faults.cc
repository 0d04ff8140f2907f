#include "replayer/faults.h"

#include <map>

#include "core/base/random.h"
#include "core/base/recent_map.h"

namespace wiretape {
namespace {

constexpr int64_t kLongestDelay = 32;  // In records.
constexpr uint64_t kOneLostIn = 10;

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
  void Hold(const Record& record) {
    ++position_;
    if (record.is_message() && record.delivery == Delivery::kSequenced && random_.OneIn(kOneLostIn))
      return;
    std::array<int64_t, 4>& lanes = due_[record.link->id];
    int64_t& lane = lanes[2 * record.sender + static_cast<int>(record.delivery)];
    if (record.is_message()) {
      lane = std::max(lane, position_ + (random_.OneIn(3) ? random_.Between(1, kLongestDelay) : 0));
      latest_ = std::max(latest_, lane);
    } else {
      // Nothing passes an event, so that connections keep their order.
      position_ = latest_ = std::max(latest_, position_);
    }
    held_.emplace(record.is_message() ? lane : position_, OwnedRecord(record));
  }

  Random random_;
  int64_t position_ = 0;
  int64_t latest_ = 0;
  bool ended_ = false;
  std::multimap<int64_t, OwnedRecord> held_;
  RecentMap<uint32_t, std::array<int64_t, 4>> due_{10'000};
  std::optional<OwnedRecord> lent_;
  Record current_;
};

}  // namespace

std::unique_ptr<RecordSource> WithFaults(std::unique_ptr<RecordSource> source, uint64_t seed) {
  return std::make_unique<FaultySource>(std::move(source), seed);
}

}  // namespace wiretape
