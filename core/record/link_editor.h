// Gives records edited copies of their links, making each copy once.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "core/base/recent_map.h"
#include "core/record/record.h"

namespace wiretape {

// A Link never changes, so a filter that wants it different must copy it. This remembers the copies
// of recent links, so that the records of one link go on sharing one object.
class LinkEditor {
 public:
  // `edit` must give the same result for the same link. It never sees NoLink.
  explicit LinkEditor(std::function<void(Link&)> edit) : edit_(std::move(edit)) {}

  // The edited copy, which lasts until the next call. The two senders of a connection may point to
  // different Links at once, so a copy is kept for each.
  const Link& Apply(const Link& link, int sender = 0) {
    if (link.id == NoLink().id) return NoLink();
    Entry& entry = copies_[link.id][sender];
    if (entry.original.get() != &link) {
      auto copy = std::make_shared<Link>(link);
      edit_(*copy);
      entry = {link.shared_from_this(), std::move(copy)};
    }
    return *entry.copy;
  }

  // The record with the edited copy of its link.
  Record Apply(Record record) {
    record.link = &Apply(*record.link, record.sender);
    return record;
  }

 private:
  struct Entry {
    std::shared_ptr<const Link> original;  // Held, so that its address is not used for another.
    std::shared_ptr<const Link> copy;
  };

  static constexpr size_t kRememberedLinks = 10'000;

  std::function<void(Link&)> edit_;
  RecentMap<uint32_t, std::array<Entry, 2>> copies_{kRememberedLinks};
};

}  // namespace wiretape
