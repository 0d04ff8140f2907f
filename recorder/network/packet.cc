#include "recorder/network/packet.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

#include "core/base/hash.h"

namespace wiretape {
namespace {

constexpr std::array<uint8_t, 12> kMappedPrefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

}  // namespace

Address Address::Of(ByteView ip, uint16_t port) {
  Address address{.port = port};
  std::memcpy(address.ip.data(), kMappedPrefix.data(), kMappedPrefix.size());
  std::copy_n(ip.data(), ip.size(), address.ip.end() - ip.size());
  return address;
}

std::string Address::ToString() const {
  if (Equal(ByteView(ip).first(kMappedPrefix.size()), kMappedPrefix)) {
    return fmt::format("{}.{}.{}.{}:{}", ip[12], ip[13], ip[14], ip[15], port);
  }
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(AF_INET6, ip.data(), text.data(), text.size());
  return fmt::format("[{}]:{}", text.data(), port);
}

FlowKey FlowKey::Of(const Segment& segment) {
  const auto [low, high] = std::minmax(segment.from, segment.to);
  return {low, high, static_cast<uint16_t>(segment.transport)};
}

}  // namespace wiretape

size_t std::hash<wiretape::FlowKey>::operator()(const wiretape::FlowKey& key) const {
  static_assert(std::has_unique_object_representations_v<wiretape::FlowKey>);
  return wiretape::Hash({reinterpret_cast<const uint8_t*>(&key), sizeof key});
}
