// Makes a Layout from a struct and its Describe function.
#pragma once

#include "core/base/arena.h"
#include "core/wire/layout.h"
#include "core/wire/reader.h"
#include "core/wire/visitor.h"
#include "core/wire/writer.h"

namespace wiretape {

// Use it in one source file per protocol: it compiles Describe three times.
template <typename T>
inline constexpr Layout kLayoutOf = {
    .body_type = &typeid(T),
    .create = [](const Layout& /*layout*/, Arena& arena) -> void* { return &arena.New<T>(); },
    .read = [](Reader& io, void* body) { Describe(io, *static_cast<T*>(body)); },
    .write = [](Writer& io, void* body) { Describe(io, *static_cast<T*>(body)); },
    .visit = [](Visitor& io, void* body) { Describe(io, *static_cast<T*>(body)); },
};

}  // namespace wiretape
