#include "conformance/diff/differences.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace wiretape::diff {

std::string_view Name(Change change) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"missing-link", "extra-link", "missing-entity", "extra-entity", "missing-message",
       "extra-message", "field"});
  return kNames[static_cast<size_t>(change)];
}

void Differences::Add(Cause cause, uint64_t position, FunctionRef<Example()> example,
                      bool is_first_of_entity) {
  if (is_first_of_entity) {
    ++diverging_entities_;
    if (divergences_.size() < kMaxDivergences) divergences_.push_back({cause, example()});
  }
  ++(cause.is_doubtful ? doubtful_ : certain_);
  auto found = groups_.find(cause);
  if (found == groups_.end()) {
    // Room is kept for one that is certain, since the verdict rests on it.
    const bool is_first_certain = !cause.is_doubtful && certain_ == 1;
    if (groups_.size() >= kMaxGroups && !is_first_certain) {
      ++unlisted_;
      return;
    }
    found = groups_.emplace(cause, Group{cause}).first;
  }
  Group& group = found->second;
  ++group.count;
  if (group.examples.size() == kExamplesInGroup) {
    const auto last = std::prev(group.examples.end());
    if (position >= last->first) return;
    group.examples.erase(last);
  }
  group.examples.emplace(position, example());
}

std::vector<Group> Differences::Groups() const {
  std::vector<Group> groups;
  groups.reserve(groups_.size());
  for (const auto& [cause, group] : groups_) groups.push_back(group);
  std::ranges::stable_sort(groups, {}, [](const Group& group) {
    return std::pair(group.cause.is_doubtful, group.examples.begin()->first);
  });
  return groups;
}

}  // namespace wiretape::diff
