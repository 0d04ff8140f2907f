// Beta's part in recording. It sends no credential, and encrypts nothing.
#pragma once

#include "recorder/flows/deframer.h"

namespace wiretape::beta {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

inline Recorder GetRecorder() { return {"beta", Transport::kTcp, Recognize, MakeDeframer}; }

}  // namespace wiretape::beta
