// Nebula's part in recording.
#pragma once

#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"

namespace wiretape::nebula {

Recognition Recognize(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

// Overwrites each token with as many asterisks, so that every length stays valid.
std::optional<Buffer> WithoutCredentials(const Record& record);
void Redact(const Inspection& message, Scrubber& scrubber);

inline constexpr Recorder kRecorder = {
    .framing = Framing{Transport::kUdp, Recognize, MakeDeframer},
    .advice_if_encrypted =
        "an encrypted Nebula client link cannot be decrypted from a capture; turn encryption off, "
        "or record inside the process",
    .without_credentials = WithoutCredentials,
    .blanks_by_version = false,
    .redact = Redact,
};

}  // namespace wiretape::nebula
