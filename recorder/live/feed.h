// The sources of live traffic.
#pragma once

#include <memory>

#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"
#include "recorder/live/spool.h"

namespace wiretape {

class Feed {
 public:
  virtual ~Feed() = default;

  // What it listens on: an address, an interface or a stream.
  virtual std::string place() const = 0;

  // Adds records until the descriptor `stop` can be read, or the traffic ends.
  virtual Status Run(Spool& spool, int stop) = 0;
};

// `filter` is in libpcap's language, and may be empty.
Result<std::unique_ptr<Feed>> OpenSniffer(const ProtocolList& protocols,
                                          const std::string& interface, const std::string& filter,
                                          const TrafficHints& hints);

// JSON Lines. One that cannot be understood becomes damage, since ending would break the pipe of
// the game that writes them.
std::unique_ptr<Feed> OpenStandardInput(const ProtocolList& protocols, const TrafficHints& hints);

}  // namespace wiretape
