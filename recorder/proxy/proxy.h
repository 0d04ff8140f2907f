// A feed that stands between clients and their server, and records what it forwards.
#pragma once

#include <memory>
#include <string>

#include "recorder/live/feed.h"

namespace wiretape {

struct ProxyOptions {
  std::string listen;  // "HOST:PORT", or "PORT" on loopback. Port 0 is any that is free.
  std::string upstream;
  int64_t idle_ns = 60 * kSecond;  // After which a silent UDP client is forgotten.
  bool rewrite_adverts = false;    // Whether the port that a server advertises becomes the proxy's.
};

// Forwards TCP or UDP as the protocol needs, or both if none is named.
Result<std::unique_ptr<Feed>> OpenProxy(const ProtocolList& protocols, const ProxyOptions& options,
                                        const TrafficHints& hints);

}  // namespace wiretape
