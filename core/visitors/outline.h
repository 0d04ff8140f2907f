// The names of a layout's fields, for the manual.
#pragma once

#include <string>

#include "core/wire/layout_of.h"

namespace wiretape {

// Such as "tick, entries[{net_id, epoch}], seat{offset}". Where fields depend on another's value,
// it gives those for the default value.
std::string Outline(const Layout& layout, Context context);

}  // namespace wiretape
