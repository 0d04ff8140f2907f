// The part in recording of a protocol that a user's schema defines.
#pragma once

#include "core/loaded/codec.h"
#include "recorder/flows/recorder.h"

namespace wiretape::loaded {

// The one for the schema's framing. It lasts as long as the program.
const Recorder& RecorderFor(const LoadedCodec& codec);

}  // namespace wiretape::loaded
