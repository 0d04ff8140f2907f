// Java Edition's part in talking to a real program. It speaks only to peers in offline mode.
#pragma once

#include <memory>

#include "replayer/live/live_part.h"

namespace wiretape::java {

std::unique_ptr<LiveFraming> MakeLiveFraming(const Link& link);

// It logs in, goes through configuration, and answers keep-alives, pings and teleports. It says
// that it has loaded a resource pack without fetching it, and never follows a transfer.
std::unique_ptr<Manners> MakeLiveClient(Channel& channel, const Player& player);
std::unique_ptr<Manners> MakeEnquirer(Channel& channel, const Player& player);

// It answers a status ping, and lets in a client of its own version. It leaves out what would send
// that elsewhere: a transfer, and a resource pack.
std::unique_ptr<Manners> MakeLiveServer(Channel& channel);

inline constexpr LivePart kLivePart = {.make_framing = MakeLiveFraming,
                                       .make_client = MakeLiveClient,
                                       .make_server = MakeLiveServer,
                                       .make_enquirer = MakeEnquirer};

}  // namespace wiretape::java
