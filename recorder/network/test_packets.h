// Packets for tests, built from RFC 791, RFC 768 and RFC 9293 without any of the code under test.
//
// Bytes are written as hex, which may have spaces in it, so that they can be joined with + and
// compared as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"

namespace wiretape {

Buffer BytesOf(std::string_view hex);
size_t ByteCount(std::string_view hex);

// Each returns hex. `size` counts bytes.
std::string BigHex(uint64_t number, int size);
std::string LittleHex(uint64_t number, int size);
std::string VarintHex(uint64_t number);
std::string TextHex(std::string_view text);
std::string ZeroHex(size_t size);
std::string RandomHex(Random& random, size_t size);

// The bytes behind their count as a varint.
std::string WithVarintLength(const std::string& hex);

struct TestHost {
  std::string_view ip;  // In hex.
  uint16_t port;

  bool operator==(const TestHost&) const = default;
};

constexpr TestHost kClientHost = {"0a000002", 50000};  // 10.0.0.2
constexpr TestHost kServerHost = {"0a000001", 9999};   // 10.0.0.1

constexpr uint32_t kRawIpLink = 101;

constexpr uint8_t kTcpFin = 0x01;
constexpr uint8_t kTcpSyn = 0x02;
constexpr uint8_t kTcpReset = 0x04;
constexpr uint8_t kTcpAck = 0x10;

// An IPv4 packet. `placement` is the header's flags and fragment offset.
std::string Ipv4Packet(TestHost from, TestHost to, uint8_t protocol, const std::string& body,
                       uint16_t id = 0, uint16_t placement = 0);

// A UDP header and its payload, without IP.
std::string UdpDatagram(TestHost from, TestHost to, const std::string& payload);

// Each is a whole IPv4 packet.
std::string UdpPacket(TestHost from, TestHost to, const std::string& payload);
std::string TcpPacket(TestHost from, TestHost to, uint32_t sequence, const std::string& payload,
                      uint8_t flags = kTcpAck);

// Cuts the bytes into pieces of 1 to `max_size` bytes.
std::vector<std::string> SplitAtRandom(const std::string& hex, size_t max_size, Random& random);

// What a poor network makes of packets: each is delayed by fewer than `reach` places, and some come
// several times. None is lost.
std::vector<std::string> Disordered(const std::vector<std::string>& packets, size_t reach,
                                    Random& random);

}  // namespace wiretape
