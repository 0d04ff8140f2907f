// The sources of live traffic.
#pragma once

#include <memory>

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

struct ProxyOptions {
  std::string listen;  // "HOST:PORT", or "PORT" on loopback. Port 0 is any that is free.
  std::string upstream;
  int64_t idle_ns = 60 * kSecond;  // After which a silent UDP client is forgotten.
  bool rewrite_adverts = false;    // Whether the port that a server advertises becomes the proxy's.
};

// Forwards TCP or UDP as the protocol needs, or both if none is named.
Result<std::unique_ptr<Feed>> OpenProxy(const ProxyOptions& options, const TrafficHints& hints);

// `filter` is in libpcap's language, and may be empty.
Result<std::unique_ptr<Feed>> OpenSniffer(const std::string& interface, const std::string& filter,
                                          const TrafficHints& hints);

// JSON Lines. One that cannot be understood becomes damage, since ending would break the pipe of
// the game that writes them.
std::unique_ptr<Feed> OpenStandardInput(const TrafficHints& hints);

}  // namespace wiretape
