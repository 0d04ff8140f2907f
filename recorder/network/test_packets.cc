#include "recorder/network/test_packets.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"

namespace wiretape {

Buffer BytesOf(std::string_view hex) { return FromHex(hex).value(); }

size_t ByteCount(std::string_view hex) { return (hex.size() - std::ranges::count(hex, ' ')) / 2; }

std::string BigHex(uint64_t number, int size) {
  return fmt::format("{:016x}", number).substr(16 - 2 * size);
}

std::string LittleHex(uint64_t number, int size) {
  return fmt::format("{:016x}", std::byteswap(number)).substr(0, size_t{2} * size);
}

std::string VarintHex(uint64_t number) {
  if (number < 0x80) return BigHex(number, 1);
  return BigHex(number | 0x80, 1) + VarintHex(number >> 7);
}

std::string TextHex(std::string_view text) { return ToHex(AsBytes(text)); }
std::string ZeroHex(size_t size) { return ToHex(Buffer(size)); }
std::string RandomHex(Random& random, size_t size) { return ToHex(random.Bytes(size)); }
std::string WithVarintLength(const std::string& hex) { return VarintHex(ByteCount(hex)) + hex; }

std::string Ipv4Packet(TestHost from, TestHost to, uint8_t protocol, const std::string& body,
                       uint16_t id, uint16_t placement) {
  return fmt::format("4500{:04x}{:04x}{:04x}40{:02x}0000{}{}{}", 20 + ByteCount(body), id,
                     placement, protocol, from.ip, to.ip, body);
}

std::string UdpDatagram(TestHost from, TestHost to, const std::string& payload) {
  return fmt::format("{:04x}{:04x}{:04x}0000{}", from.port, to.port, 8 + ByteCount(payload),
                     payload);
}

std::string UdpPacket(TestHost from, TestHost to, const std::string& payload) {
  return Ipv4Packet(from, to, 17, UdpDatagram(from, to, payload));
}

std::string TcpPacket(TestHost from, TestHost to, uint32_t sequence, const std::string& payload,
                      uint8_t flags) {
  return Ipv4Packet(from, to, 6,
                    fmt::format("{:04x}{:04x}{:08x}0000000050{:02x}ffff00000000{}", from.port,
                                to.port, sequence, flags, payload));
}

std::vector<std::string> SplitAtRandom(const std::string& hex, size_t max_size, Random& random) {
  const Buffer bytes = BytesOf(hex);
  std::vector<std::string> pieces;
  ByteView rest = bytes;
  while (!rest.empty()) {
    const size_t size = std::min<size_t>(1 + random.Below(max_size), rest.size());
    pieces.push_back(ToHex(rest.first(size)));
    rest = rest.subspan(size);
  }
  return pieces;
}

std::vector<std::string> Disordered(const std::vector<std::string>& packets, size_t reach,
                                    Random& random) {
  std::multimap<size_t, std::string> by_arrival;
  for (size_t i = 0; i < packets.size(); ++i) {
    by_arrival.emplace(i + random.Below(reach), packets[i]);
    while (random.OneIn(4)) by_arrival.emplace(i + random.Below(reach), packets[i]);
  }
  std::vector<std::string> arrived;
  arrived.reserve(by_arrival.size());
  for (const auto& [place, packet] : by_arrival) arrived.push_back(packet);
  return arrived;
}

}  // namespace wiretape
