// The names of Java's entities, players, metadata and text components.
#pragma once

#include "core/names/naming.h"

namespace wiretape::java {

// It lasts as long as the program.
const Naming& GetNaming();

}  // namespace wiretape::java
