#include "recorder/network/defragmenter.h"

#include <algorithm>
#include <utility>

#include "core/base/bytes.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr size_t kMaxDatagramBytes = 65535;

// As in Linux. Ids are reused, so an old fragment must not join a new datagram.
constexpr int64_t kFragmentLifetime = 30 * kSecond;

}  // namespace

std::optional<ByteView> Defragmenter::Add(const Key& key, int64_t time_ns, size_t offset, bool more,
                                          ByteView bytes) {
  const size_t end = offset + bytes.size();
  auto found = pending_.find(key);
  if (found == pending_.end() && pending_.size() == kMaxPendingDatagrams) {
    pending_.erase(std::ranges::min_element(
        pending_, {}, [](const auto& entry) { return entry.second.started_ns; }));
    ++abandoned_;
  } else if (found != pending_.end() &&
             Elapsed(found->second.started_ns, time_ns) > kFragmentLifetime) {
    pending_.erase(found);
    ++abandoned_;
  }
  Partial& partial = pending_.try_emplace(key, Partial{.started_ns = time_ns}).first->second;
  if (end > kMaxDatagramBytes) return std::nullopt;

  if (!more) partial.size = end;
  partial.bytes.resize(std::max(partial.bytes.size(), end));
  partial.filled.resize(partial.bytes.size());
  for (size_t at = offset; at < end; ++at) {
    if (partial.filled[at]) continue;
    partial.filled[at] = true;
    partial.bytes[at] = bytes[at - offset];
    ++partial.filled_count;
  }
  if (partial.size != partial.filled_count || partial.size != partial.bytes.size())
    return std::nullopt;
  whole_ = std::move(partial.bytes);
  pending_.erase(key);
  return whole_;
}

}  // namespace wiretape
