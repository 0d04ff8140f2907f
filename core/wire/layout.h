// A message struct and its Describe function, with the type erased.
#pragma once

#include "core/wire/reader.h"
#include "core/wire/visitor.h"
#include "core/wire/writer.h"

namespace wiretape {

struct Layout {
  void* New(Arena& arena) const { return create(*this, arena); }

  void* (*create)(const Layout& layout, Arena& arena);
  void (*read)(Reader& io, void* body);
  void (*write)(Writer& io, void* body);
  void (*visit)(Visitor& io, void* body);
};

// Use it in one source file per protocol: it compiles Describe three times.
template <typename T>
inline constexpr Layout kLayoutOf = {
    [](const Layout& /*layout*/, Arena& arena) -> void* { return &arena.New<T>(); },
    [](Reader& io, void* body) { Describe(io, *static_cast<T*>(body)); },
    [](Writer& io, void* body) { Describe(io, *static_cast<T*>(body)); },
    [](Visitor& io, void* body) { Describe(io, *static_cast<T*>(body)); },
};

}  // namespace wiretape
