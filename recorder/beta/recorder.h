// Beta's part in recording. It sends no credential, and encrypts nothing.
#pragma once

#include "recorder/deframer.h"

namespace wiretape::beta {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);
void Redact(const Inspection& message, Scrubber& scrubber);

inline Recorder GetRecorder() {
  return {"beta",
          Transport::kTcp,
          Recognize,
          MakeDeframer,
          [](const Record& /*record*/, Buffer& /*blanked*/) { return false; },
          Redact};
}

}  // namespace wiretape::beta
