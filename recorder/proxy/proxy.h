// A feed that stands between clients and their server, and records what it forwards.
#pragma once

#include <memory>
#include <string>

#include "core/base/result.h"
#include "core/record/record.h"
#include "recorder/live/feed.h"

namespace wiretape {

// Where the proxy listens, and where it forwards to.
struct ProxyOptions {
  std::string listen;    // "HOST:PORT", or "PORT" on loopback. Port 0 is any that is free.
  std::string upstream;  // The server, in the same forms.
  int64_t idle_ns = 60 * kSecond;  // After which a silent UDP client is forgotten.
  bool rewrite_adverts = false;    // Whether the port that a server advertises becomes the proxy's.
};

// Binds the listening port for TCP or UDP as the protocol in the hints needs, or for both if none
// is named. Forwarding starts with Feed::Run, and never waits for decoding or for the disk. Fails
// if an address cannot be resolved or bound, or if the proxy would forward to itself.
Result<std::unique_ptr<Feed>> OpenProxy(const ProtocolList& protocols, const ProxyOptions& options,
                                        const TrafficHints& hints);

}  // namespace wiretape
