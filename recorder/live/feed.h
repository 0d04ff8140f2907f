// The sources of live traffic.
#pragma once

#include <memory>
#include <string>

#include "core/base/result.h"
#include "core/protocol/protocol_list.h"
#include "recorder/flows/deframer.h"
#include "recorder/live/spool.h"

namespace wiretape {

// Opening a feed is apart from running it, so that a wrong flag fails before any file is made. The
// protocol list that it is opened with must outlive it.
class Feed {
 public:
  virtual ~Feed() = default;

  // What it listens on: an address, an interface or a stream.
  virtual std::string place() const = 0;

  // Adds records until the descriptor `stop` can be read, or the traffic ends. Call it once. It
  // leaves the spool open.
  virtual Status Run(Spool& spool, int stop) = 0;
};

// Captures passively on a network interface, which needs root or CAP_NET_RAW. `filter` is in
// libpcap's language, and may be empty.
Result<std::unique_ptr<Feed>> OpenSniffer(const ProtocolList& protocols,
                                          const std::string& interface, const std::string& filter,
                                          const TrafficHints& hints);

// Reads JSON Lines. A line without a time gets the present one. A line that cannot be understood
// becomes damage, since ending would break the pipe of the game that writes them.
std::unique_ptr<Feed> OpenStandardInput(const ProtocolList& protocols, const TrafficHints& hints);

}  // namespace wiretape
