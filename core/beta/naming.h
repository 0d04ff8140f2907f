// The names of Beta's entities, players and metadata.
#pragma once

#include "core/names/naming.h"

namespace wiretape::beta {

// It lasts as long as the program.
const Naming& GetNaming();

}  // namespace wiretape::beta
