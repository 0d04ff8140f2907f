// Gives records edited copies of their links, making each copy once.
#pragma once

#include <functional>

#include "core/base/recent_map.h"
#include "core/record/record.h"

namespace wiretape {

class LinkEditor {
 public:
  // `edit` must give the same result for the same link. It never sees NoLink.
  explicit LinkEditor(std::function<void(Link&)> edit) : edit_(std::move(edit)) {}

  // The result lasts until the next call.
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
