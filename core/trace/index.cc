#include "core/trace/index.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>

#include "core/trace/stored_link.h"

namespace wiretape {

Buffer TraceIndex::Encode() const {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<stored::ChunkEntry> entries;
  entries.reserve(chunks.size());
  for (const ChunkEntry& chunk : chunks) {
    entries.emplace_back(chunk.offset, chunk.first_record, chunk.earliest_ns, chunk.latest_ns);
  }
  std::vector<flatbuffers::Offset<stored::LinkTotals>> links;
  links.reserve(totals.links.size());
  for (const auto& [id, link] : totals.links) {
    links.push_back(stored::CreateLinkTotals(builder, StoreLink(builder, *link.link), link.messages,
                                             link.bytes));
  }
  const std::vector<uint64_t> by_kind(totals.by_kind.begin(), totals.by_kind.end());
  builder.Finish(stored::CreateIndexDirect(builder, &entries, &by_kind, totals.message_bytes,
                                           &links, totals.has_more_links, totals.unread_bytes));
  return ToBuffer({builder.GetBufferPointer(), builder.GetSize()});
}

std::optional<TraceIndex> TraceIndex::Decode(ByteView flatbuffer) {
  flatbuffers::Verifier verifier(flatbuffer.data(), flatbuffer.size());
  if (!verifier.VerifyBuffer<stored::Index>(nullptr)) return std::nullopt;
  const auto& table = *flatbuffers::GetRoot<stored::Index>(flatbuffer.data());
  if (table.chunks() == nullptr || table.links() == nullptr || table.records_by_kind() == nullptr ||
      table.records_by_kind()->size() != kRecordKinds || table.links()->size() > kMaxListedLinks) {
    return std::nullopt;
  }

  // The verifier does not check the alignment of a vector's items, so they are copied out.
  TraceIndex index;
  Totals& totals = index.totals;
  std::memcpy(totals.by_kind.data(), table.records_by_kind()->Data(), sizeof totals.by_kind);
  for (size_t i = 0; i < table.chunks()->size(); ++i) {
    stored::ChunkEntry entry;
    std::memcpy(&entry, table.chunks()->Data() + i * sizeof entry, sizeof entry);
    if (i > 0 && (entry.offset() <= index.chunks.back().offset ||
                  entry.first_record() <= index.chunks.back().first_record)) {
      return std::nullopt;
    }
    index.chunks.push_back(
        {entry.offset(), entry.first_record(), entry.earliest_ns(), entry.latest_ns()});
    totals.earliest_ns = std::min(totals.earliest_ns, entry.earliest_ns());
    totals.latest_ns = std::max(totals.latest_ns, entry.latest_ns());
  }
  for (const stored::LinkTotals* stored : *table.links()) {
    const std::shared_ptr<const Link> link = LoadLink(stored->link());
    if (link == nullptr) return std::nullopt;
    totals.links[link->id] = {link, stored->messages(), stored->bytes()};
  }
  totals.message_bytes = table.message_bytes();
  totals.has_more_links = table.has_more_links();
  totals.unread_bytes = table.unread_bytes();
  return index;
}

}  // namespace wiretape
