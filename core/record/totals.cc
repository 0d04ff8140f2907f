#include "core/record/totals.h"

#include <numeric>

namespace wiretape {

void Totals::Add(const Record& record) {
  AddKindAndTime(record);
  const bool message = record.is_message();
  AddLink(*record.link, message ? 1 : 0, message ? record.payload.size() : 0);
}

void Totals::Add(const Totals& other) {
  for (size_t kind = 0; kind < kRecordKinds; ++kind) by_kind[kind] += other.by_kind[kind];
  unread_bytes += other.unread_bytes;
  earliest_ns = std::min(earliest_ns, other.earliest_ns);
  latest_ns = std::max(latest_ns, other.latest_ns);
  // AddLink counts only the bytes of listed links, so the sum is set afterwards.
  const uint64_t all_bytes = message_bytes + other.message_bytes;
  for (const auto& [id, entry] : other.links) AddLink(*entry.link, entry.messages, entry.bytes);
  message_bytes = all_bytes;
  has_more_links = has_more_links || other.has_more_links;
}

void Totals::AddLink(const Link& link, uint64_t messages, uint64_t bytes) {
  message_bytes += bytes;
  if (link.id == NoLink().id) return;
  auto found = links.find(link.id);
  if (found == links.end()) {
    has_more_links = has_more_links || links.size() == kMaxListedLinks;
    if (has_more_links) return;
    found = links.emplace(link.id, LinkTotals{link.shared_from_this()}).first;
  }
  found->second.messages += messages;
  found->second.bytes += bytes;
}

uint64_t Totals::records() const { return std::reduce(by_kind.begin(), by_kind.end()); }

uint64_t Totals::losses() const {
  uint64_t losses = 0;
  for (size_t kind = 0; kind < kRecordKinds; ++kind) {
    if (IsLoss(static_cast<RecordKind>(kind))) losses += by_kind[kind];
  }
  return losses;
}

}  // namespace wiretape
