// The prefabs and the owners of Nebula's entities, and the names of its players.
#pragma once

#include "core/names/naming.h"

namespace wiretape::nebula {

// It lasts as long as the program.
const Naming& GetNaming();

}  // namespace wiretape::nebula
