// The game servers that a capture has shown, so that their other flows are known for game traffic.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/recent_map.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "recorder/network/packet.h"

namespace wiretape {

// A capture that starts late has flows without a handshake. The links that reach the same address
// and port, their neighbours, say what those flows are. Addresses are as Address::ToString gives
// them.
class KnownServers {
 public:
  struct Server {
    const Protocol* protocol = nullptr;
    std::set<int> versions;  // Those that its links have stated.
  };

  // `protocols` must outlive it.
  explicit KnownServers(const ProtocolList& protocols) : protocols_(protocols) {}

  // `version` is 0 while the link has stated none.
  void Add(std::string_view protocol, const std::string& address, int version);

  // Null if no link has shown a server there. It lasts until the next Add.
  const Server* At(Transport transport, const std::string& address) const;

  // The same, for a TCP server at any host. A network's backends tend to share a port.
  const Server* OnPortOf(const std::string& address) const;

  // It rises whenever Add brings news, so that a flow need not ask again before then.
  uint64_t revision() const { return revision_; }

  // Takes the first records of one link whose version is unknown. Returns the version of its
  // neighbours in which they decode, or 0 unless there is exactly one.
  int VersionThatFits(std::span<const Record> records);

  // Remembers that a flow with this end was skipped, in case a server turns up there later.
  void NoteSkippedFlow(Transport transport, const std::string& address, uint64_t bytes);

  // A sentence for each server that did turn up.
  std::vector<std::string> FlowsSkippedTooEarly() const;

  // A sentence for each version that VersionThatFits has given.
  const std::set<std::string>& notes() const { return notes_; }

 private:
  static constexpr size_t kRememberedServers = 10'000;
  static constexpr size_t kRememberedSkippedEnds = 50'000;
  static constexpr size_t kMaxVersionsOfAServer = 32;

  const ProtocolList& protocols_;
  // Both by transport and address.
  RecentMap<std::string, Server> servers_{kRememberedServers};
  RecentMap<std::string, uint64_t> skipped_bytes_{kRememberedSkippedEnds};
  RecentMap<std::string, std::string> latest_on_tcp_port_{kRememberedServers};  // Gives addresses.
  uint64_t revision_ = 0;
  std::set<std::string> notes_;
};

}  // namespace wiretape
