// Checks that must wait for later traffic, by the recording's own clock.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>

namespace wiretape {

// Runs each check exactly once, the earliest first, and equal times in the order of adding. A check
// may add others.
class DeferredChecks {
 public:
  // `due` is false if the check is run before its time: the input has ended, or too many checks are
  // waiting. A check that reports the absence of a message must then stay silent.
  using Check = std::function<void(bool due)>;

  static constexpr size_t kMaxPending = 100'000;

  void Add(int64_t due_ns, Check check) {
    if (pending_.size() == kMaxPending) {
      if (!first_hurried_ns_) first_hurried_ns_ = pending_.begin()->first;
      RunFirst(/*due=*/false);
    }
    pending_.emplace(due_ns, std::move(check));
  }

  // Runs those whose time is before `now_ns`.
  void RunDue(int64_t now_ns) {
    while (!pending_.empty() && pending_.begin()->first < now_ns) RunFirst(/*due=*/true);
  }

  // Runs all the rest, at the end of the input.
  void Finish() {
    while (!pending_.empty()) RunFirst(/*due=*/false);
  }

  // Whether a check was run early for lack of room, and the recording has since reached its time.
  bool HasMissedACheck(int64_t now_ns) const {
    return first_hurried_ns_ && *first_hurried_ns_ < now_ns;
  }

 private:
  void RunFirst(bool due) {
    const auto first = pending_.extract(pending_.begin());
    first.mapped()(due);
  }

  std::multimap<int64_t, Check> pending_;
  std::optional<int64_t> first_hurried_ns_;
};

}  // namespace wiretape
