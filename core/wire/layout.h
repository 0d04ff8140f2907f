// A message struct and its Describe function, with the type erased.
#pragma once

#include <typeinfo>

#include "core/base/arena.h"

namespace wiretape {

class Reader;
class Visitor;
class Writer;

// layout_of.h makes one from C++, and core/schema/walker.h from a schema. Each `body` must be a
// struct that this layout created.
struct Layout {
  // A struct with every field at its default.
  void* New(Arena& arena) const { return create(*this, arena); }

  const std::type_info* body_type;
  void* (*create)(const Layout& layout, Arena& arena);
  void (*read)(Reader& io, void* body);
  void (*write)(Writer& io, void* body);
  void (*visit)(Visitor& io, void* body);
};

}  // namespace wiretape
