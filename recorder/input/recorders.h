// The protocols that can be recorded.
#pragma once

#include "recorder/flows/deframer.h"

namespace wiretape {

std::span<const Recorder> AllRecorders();

// Null for an unknown name.
const Recorder* FindRecorder(std::string_view protocol);

}  // namespace wiretape
