// The names of Bedrock's actors, players, data keys and flags.
#pragma once

#include "core/names/naming.h"

namespace wiretape::bedrock {

// It lasts as long as the program.
const Naming& GetNaming();

}  // namespace wiretape::bedrock
