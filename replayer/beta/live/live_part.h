// Beta's part in talking to a real program. It speaks only to peers in offline mode.
#pragma once

#include <memory>

#include "replayer/live/live_part.h"

namespace wiretape::beta {

std::unique_ptr<LiveFraming> MakeLiveFraming(const Link& link);
std::unique_ptr<Manners> MakeLiveClient(Channel& channel, const Player& player);
std::unique_ptr<Manners> MakeLiveServer(Channel& channel);

inline constexpr LivePart kLivePart = {
    .make_framing = MakeLiveFraming, .make_client = MakeLiveClient, .make_server = MakeLiveServer};

}  // namespace wiretape::beta
