#include "recorder/raknet/datagram_ledger.h"

#include <algorithm>
#include <iterator>
#include <optional>

namespace wiretape::raknet {

bool DatagramLedger::AddFrame(const Frame& frame) {
  const int64_t datagram = datagrams_.Unwrapped(frame.datagram);
  datagrams_.Add(datagram);
  lacking_.erase(datagram);
  if (!frame.reliable_index) return true;

  const int64_t index = reliable_.Unwrapped(*frame.reliable_index);
  if (!reliable_.Add(index)) return false;
  if (index == reliable_.highest()) last_reliable_datagram_ = datagram;
  if (reliable_.holes() == 0) {
    settled_below_ = std::max(settled_below_, last_reliable_datagram_);
    lacking_.erase(lacking_.begin(), lacking_.lower_bound(settled_below_));
  }
  return true;
}

void DatagramLedger::Acknowledge(AcknowledgedRange range, int64_t now_ns) {
  const int64_t first = datagrams_.Unwrapped(range.first);
  const int64_t last = first + Ahead(range.last, range.first);
  const int64_t start = std::max(first, settled_below_);
  int64_t number = datagrams_.NextMissing(start);
  while (number <= last && lacking_.size() < kMaxLacking) {
    const bool is_new = lacking_.try_emplace(number, now_ns).second;
    if (!is_new && lacking_.contains(last)) break;
    number = datagrams_.NextMissing(number + 1);
  }
}

std::optional<DatagramLedger::Loss> DatagramLedger::TakeLoss(bool only_the_last) {
  if (lacking_.empty()) return std::nullopt;
  const auto first =
      only_the_last ? lacking_.upper_bound(last_reliable_datagram_) : lacking_.begin();
  std::optional<Loss> loss;
  if (first != lacking_.end())
    loss = {static_cast<uint64_t>(std::distance(first, lacking_.end())), first->second};
  settled_below_ = lacking_.rbegin()->first + 1;
  lacking_.clear();
  return loss;
}

void DatagramLedger::Compact() {
  datagrams_.FillHoles();
  reliable_.FillHoles();
}

size_t DatagramLedger::held_bytes() const {
  constexpr size_t kBytesOfAnEntry = 64;
  return (datagrams_.holes() + reliable_.holes() + lacking_.size()) * kBytesOfAnEntry;
}

}  // namespace wiretape::raknet
