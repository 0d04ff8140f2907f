#include "recorder/flows/joined_datagrams.h"

#include <algorithm>

#include "core/base/bytes.h"

namespace wiretape {

bool IsRunOfDatagrams(ByteView bytes, size_t size, IsOneDatagram is_one) {
  // The first comes last, since it starts like a datagram whatever the size.
  for (size_t at = size; at < bytes.size(); at += size) {
    if (!is_one(bytes.subspan(at, std::min(size, bytes.size() - at)))) return false;
  }
  return is_one(bytes.first(size));
}

size_t SizeOfJoinedDatagrams(ByteView bytes, IsOneDatagram is_one) {
  constexpr size_t kSmallestDatagram = 3;
  for (size_t size = kSmallestDatagram; size < bytes.size() && size <= kLargestJoinedDatagram;
       ++size) {
    if (IsRunOfDatagrams(bytes, size, is_one)) return size;
  }
  return bytes.size();
}

void ForEachDatagramOfSize(ByteView bytes, size_t size, FunctionRef<void(ByteView)> visit) {
  for (size_t at = 0; at < bytes.size(); at += size)
    visit(bytes.subspan(at, std::min(size, bytes.size() - at)));
}

}  // namespace wiretape
