// What the threads of a recording have to tell the user.
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace wiretape {

// Thread-safe. Each text is passed on once, however often it is posted. After 100 different texts
// only urgent ones are kept, up to 1000 in all.
class Notices {
 public:
  // The text must be safe to print.
  void Post(const std::string& text) { Post(text, kMaxTexts); }

  // For trouble with the disk, which a flood of other notices must not hide.
  void PostUrgent(const std::string& text) { Post(text, 10 * kMaxTexts); }

  // Returns the texts that are new since the last call, oldest first.
  std::vector<std::string> Take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(fresh_, {});
  }

 private:
  static constexpr size_t kMaxTexts = 100;

  void Post(const std::string& text, size_t limit) {
    const std::lock_guard lock(mutex_);
    if (seen_.size() >= limit || seen_.contains(text)) return;
    seen_.insert(text);
    fresh_.push_back(text);
  }

  std::mutex mutex_;
  std::set<std::string> seen_;
  std::vector<std::string> fresh_;
};

}  // namespace wiretape
