// Beta's part in recording. It sends no credential, and encrypts nothing.
#pragma once

#include <memory>
#include <span>

#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"

namespace wiretape::beta {

// Accepts a TCP stream that opens with the client's handshake, or that the hints say is Beta's.
Recognition Recognize(std::span<const Piece> pieces, Flow& flow);

// An unknown packet or a lost segment leaves the rest of that direction raw, since nothing marks
// where the next packet starts.
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

inline constexpr Recorder kRecorder = {
    .framing = Framing{Transport::kTcp, Recognize, MakeDeframer},
    .blanks_by_version = false,
};

}  // namespace wiretape::beta
