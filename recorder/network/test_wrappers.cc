#include "recorder/network/test_wrappers.h"

#include <span>
#include <string>
#include <vector>

namespace wiretape {
namespace {

constexpr TestHost kRouter = {"c0a80001", 40001};

std::string OverUdp(uint16_t port, const std::string& payload) {
  return UdpPacket(kRouter, {"c0a80002", port}, payload);
}

std::string OverIp(uint8_t protocol, const std::string& body) {
  return Ipv4Packet(kRouter, {"c0a80002", 0}, protocol, body);
}

std::string OverGre(const std::string& body) { return OverIp(47, body); }

// `control` is the frame's first two bytes, and `more` what they add to the header.
std::string WirelessFrame(const std::string& control, const std::string& more,
                          const std::string& ip) {
  return control + ZeroHex(22) + more + "aaaa03000000 0800" + ip;
}

}  // namespace

std::string EthernetFrame(const std::string& ip_packet) {
  return "020000000001 020000000002 0800" + ip_packet;
}

std::span<const Tunnel> AllTunnels() {
  using Hex = const std::string&;
  static const std::vector<Tunnel> kTunnels = {
      {"VXLAN", [](Hex ip) { return OverUdp(4789, "08000000 00002a00" + EthernetFrame(ip)); }},
      {"VXLAN on another port",
       [](Hex ip) { return OverUdp(1234, "08000000 00002a00" + EthernetFrame(ip)); }},
      {"VXLAN-GPE", [](Hex ip) { return OverUdp(4790, "0c000001 00002a00" + ip); }},
      {"Geneve", [](Hex ip) { return OverUdp(6081, "00006558 00002a00" + EthernetFrame(ip)); }},
      {"Geneve with an option",
       [](Hex ip) { return OverUdp(6081, "02000800 00002a00 01080101 aabbccdd" + ip); }},
      {"TZSP", [](Hex ip) { return OverUdp(37008, "01000001 00 0a01c8 01" + EthernetFrame(ip)); }},
      {"IP in IP", [](Hex ip) { return OverIp(4, ip); }},
      {"GRE", [](Hex ip) { return OverGre("00000800" + ip); }},
      {"GRE with every option",
       [](Hex ip) { return OverGre("b0006558" + ZeroHex(12) + EthernetFrame(ip)); }},
      {"ERSPAN I", [](Hex ip) { return OverGre("000088be" + EthernetFrame(ip)); }},
      {"ERSPAN II",
       [](Hex ip) { return OverGre("100088be 00000007 1000000100000000" + EthernetFrame(ip)); }},
      {"ERSPAN III",
       [](Hex ip) {
         return OverGre("000022eb 20000001 00000000 00000001" + ZeroHex(8) + EthernetFrame(ip));
       }},
  };
  return kTunnels;
}

std::span<const Tunnel> AllLinkHeaders() {
  using Hex = const std::string&;
  static const std::vector<Tunnel> kHeaders = {
      {"Ethernet", EthernetFrame},
      {"PPPoE",
       [](Hex ip) {
         return ZeroHex(12) + "8864 1100 0007" + BigHex(ByteCount(ip) + 2, 2) + "0021" + ip;
       }},
      {"MPLS", [](Hex ip) { return ZeroHex(12) + "8847 00010040 00020140" + ip; }},
      {"802.11", [](Hex ip) { return WirelessFrame("0801", "", ip); }},
      {"802.11 with QoS", [](Hex ip) { return WirelessFrame("8802", "0000", ip); }},
      {"802.11 between access points",
       [](Hex ip) { return WirelessFrame("0803", ZeroHex(6), ip); }},
  };
  return kHeaders;
}

std::string TextProxyHeader() { return TextHex("PROXY TCP4 198.51.100.7 10.0.0.1 40000 9999\r\n"); }

std::string BinaryProxyHeader() {
  const std::string extension = "04 0002 0000";
  return "0d0a0d0a000d0a515549540a 21 11 0011 c6336407 0a000001 9c40 270f" + extension;
}

}  // namespace wiretape
