// Names for the traffic that is skipped, so that a user can tell whether the game may be inside it.
// Each name completes a phrase such as "3 packets of ...".
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "recorder/network/packet.h"

namespace wiretape {

bool IsKnownEtherType(uint16_t type);
std::string NameOfEtherType(uint16_t type);
std::string NameOfIpProtocol(uint8_t protocol);

// The name that a flow's first bytes give it, or empty. It is a constant.
std::string_view NameByContent(Transport transport, ByteView start);

// The name of a well-known service on either port, or else kUnknownProtocol and the lower port.
constexpr std::string_view kUnknownProtocol = "an unknown protocol";
std::string NameByPorts(Transport transport, uint16_t one, uint16_t other);

// Counts what was skipped, by what it was.
class SkipCounts {
 public:
  // Beyond so many different phrases, the rest are counted together.
  static constexpr size_t kMaxPhrases = 24;

  // `noun` is a constant in the singular, and `which` follows it, as in "packet" and "of ARP".
  void Add(std::string_view noun, std::string which, uint64_t count = 1);

  // Such as "3 packets of ARP", sorted by noun and then by the rest.
  std::vector<std::string> Phrases() const;

 private:
  std::map<std::pair<std::string_view, std::string>, uint64_t> counts_;
};

}  // namespace wiretape
