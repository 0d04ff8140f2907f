#include "recorder/network/traffic_names.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"

namespace wiretape {
namespace {

using namespace std::string_view_literals;

struct Named {
  uint16_t number;
  std::string_view name;
};

constexpr std::string_view kIpsec = "IPsec, which is encrypted; capture inside the tunnel";
constexpr std::string_view kOpenVpn = "OpenVPN, which is encrypted; capture inside the tunnel";
constexpr std::string_view kWireGuard = "WireGuard, which is encrypted; capture inside the tunnel";

constexpr auto kEtherTypes = std::to_array<Named>({
    {0x0806, "ARP"},
    {0x8035, "reverse ARP"},
    {0x8808, "Ethernet flow control"},
    {0x8809, "link aggregation"},
    {0x8863, "PPPoE discovery"},
    {0x888e, "802.1X"},
    {0x88cc, "LLDP"},
    {0x88e5, "MACsec, which is encrypted; capture on its inner interface"},
    {0x88f7, "PTP"},
});

constexpr auto kIpProtocols = std::to_array<Named>({
    {1, "ICMP"},
    {2, "IGMP"},
    {47, "GRE that is cut, or is not version 0"},
    {50, kIpsec},
    {51, "IPsec's authentication header; capture inside the tunnel"},
    {58, "ICMPv6"},
    {89, "OSPF"},
    {112, "VRRP"},
    {115, "L2TP; capture inside the tunnel"},
    {132, "SCTP"},
});

constexpr auto kUdpPorts = std::to_array<Named>({
    {53, "DNS"},
    {67, "DHCP"},
    {123, "NTP"},
    {137, "NetBIOS"},
    {161, "SNMP"},
    {443, "QUIC"},
    {500, kIpsec},
    {514, "syslog"},
    {547, "DHCP"},
    {1194, kOpenVpn},
    {1701, "L2TP; capture inside the tunnel"},
    {1900, "SSDP"},
    {2152, "GTP; capture inside the tunnel"},
    {4500, kIpsec},
    {4789, "VXLAN that holds no readable packet"},
    {5353, "multicast DNS"},
    {5355, "LLMNR"},
    {6081, "Geneve that holds no readable packet"},
    {7551, "NetherNet's discovery"},
    {8472, "VXLAN that holds no readable packet"},
    {37008, "TZSP that holds no readable packet"},
    {51820, kWireGuard},
});

constexpr auto kTcpPorts = std::to_array<Named>({
    {22, "SSH"},
    {53, "DNS"},
    {80, "HTTP"},
    {443, "TLS"},
    {1194, kOpenVpn},
    {3306, "MySQL"},
    {5432, "PostgreSQL"},
    {6379, "Redis"},
    {25575, "RCON"},
});

// Bytes that a protocol has at a fixed place near its start.
struct Signature {
  Transport transport;
  size_t offset;
  std::string_view bytes;
  std::string_view name;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {Transport::kTcp, 0, "\x16\x03", "TLS"},
    {Transport::kTcp, 0, "\x17\x03\x03", "TLS"},
    {Transport::kTcp, 0, "SSH-", "SSH"},
    {Transport::kTcp, 0, "GET ", "HTTP"},
    {Transport::kTcp, 0, "HEAD ", "HTTP"},
    {Transport::kTcp, 0, "POST ", "HTTP"},
    {Transport::kTcp, 0, "PUT ", "HTTP"},
    {Transport::kTcp, 0, "HTTP/", "HTTP"},
    {Transport::kTcp, 0, "PRI * HTTP/2", "HTTP"},
    {Transport::kTcp, 0, "CONNECT ", "an HTTP tunnel; capture between that proxy and the server"},
    {Transport::kTcp, 0, "\x04\x01", "SOCKS4; capture between that proxy and the server"},
    {Transport::kUdp, 4, "\x21\x12\xa4\x42", "WebRTC, which is encrypted; record it with a hook"},
    {Transport::kUdp, 1, "\xfe\xfd\0"sv, "DTLS, which is encrypted"},
    {Transport::kUdp, 0, "\x01\0\0\0"sv, kWireGuard},
    {Transport::kUdp, 0, "\x04\0\0\0"sv, kWireGuard},
});

std::string_view Find(std::span<const Named> table, uint16_t number) {
  const auto found = std::ranges::find(table, number, &Named::number);
  return found != table.end() ? found->name : "";
}

}  // namespace

bool IsKnownEtherType(uint16_t type) { return !Find(kEtherTypes, type).empty(); }

std::string NameOfEtherType(uint16_t type) {
  constexpr uint16_t kLowestEtherType = 0x0600;  // Anything lower is a frame's length.
  if (IsKnownEtherType(type)) return std::string(Find(kEtherTypes, type));
  if (type < kLowestEtherType) return "the link's own protocols, or of encrypted 802.11";
  return fmt::format("EtherType 0x{:04x}", type);
}

std::string NameOfIpProtocol(uint8_t protocol) {
  const std::string_view name = Find(kIpProtocols, protocol);
  return name.empty() ? fmt::format("IP protocol {}", protocol) : std::string(name);
}

std::string_view NameByContent(Transport transport, ByteView start) {
  for (const Signature& signature : kSignatures) {
    if (signature.transport != transport || signature.offset > start.size()) continue;
    if (AsText(start).substr(signature.offset).starts_with(signature.bytes)) return signature.name;
  }
  return "";
}

std::string NameByPorts(Transport transport, uint16_t one, uint16_t other) {
  const auto [low, high] = std::minmax(one, other);
  for (const uint16_t port : {low, high}) {
    const std::string_view name =
        transport == Transport::kUdp ? Find(kUdpPorts, port) : Find(kTcpPorts, port);
    if (!name.empty()) return std::string(name);
  }
  return fmt::format("{} on port {}", kUnknownProtocol, low);
}

void SkipCounts::Add(std::string_view noun, std::string which, uint64_t count) {
  if (count == 0) return;
  std::pair key(noun, std::move(which));
  if (counts_.size() >= kMaxPhrases && !counts_.contains(key)) key.second = "of yet other kinds";
  counts_[key] += count;
}

std::vector<std::string> SkipCounts::Phrases() const {
  std::vector<std::string> phrases;
  phrases.reserve(counts_.size());
  for (const auto& [key, count] : counts_)
    phrases.push_back(fmt::format("{} {}", Count(count, key.first), key.second));
  return phrases;
}

}  // namespace wiretape
