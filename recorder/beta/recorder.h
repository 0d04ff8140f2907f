// Beta's part in recording. It sends no credential, and encrypts nothing.
#pragma once

#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"

namespace wiretape::beta {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

inline constexpr Recorder kRecorder = {
    .framing = Framing{Transport::kTcp, Recognize, MakeDeframer},
    .blanks_by_version = false,
};

}  // namespace wiretape::beta
