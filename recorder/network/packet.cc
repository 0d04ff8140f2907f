#include "recorder/network/packet.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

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

}  // namespace wiretape
