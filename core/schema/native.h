// A type that a protocol writes in C++ and lends to its schemas, for what the language cannot say.
//
//   constexpr PackedVelocity kVelocityCoding;
//   constexpr Native kVelocity = NativeOf<std::string_view, kVelocityCoding>("packed_velocity");
#pragma once

#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/schema/slot.h"
#include "core/wire/codings.h"
#include "core/wire/layout_of.h"

namespace wiretape::schema {

// The name by which a schema uses the type, and its coding for each job. NativeOf makes one.
struct Native {
  std::string_view name;
  void (*read)(Reader& io, Slot& slot);
  void (*write)(Writer& io, Slot& slot);
  void (*visit)(Visitor& io, std::string_view name, Slot& slot);
};

// What the slot of a native type points to.
template <typename T>
struct NativeValue {
  T value{};
  ByteView as_sent;  // Its bytes, if its coding might not write the same ones.
};

// `kCoding` is any coding of core/wire/codings.h whose value is a T.
template <typename T, const auto& kCoding>
constexpr Native NativeOf(std::string_view type_name) {
  const auto read = [](Reader& io, Slot& slot) {
    List<NativeValue<T>> held;
    held = io.Allocate(held, 1);
    slot.set_items(held);
    const ByteView before = io.in().rest();
    io.Field("", kCoding, held[0].value);
    if (io.in().outcome() == Outcome::kNonCanonical) [[unlikely]] {
      held[0].as_sent = before.first(before.size() - io.in().remaining());
    }
  };
  const auto write = [](Writer& io, Slot& slot) {
    NativeValue<T>& held = io.Allocate(slot.items<NativeValue<T>>(), 1)[0];
    if (held.as_sent.empty()) {
      io.Field("", kCoding, held.value);
    } else {
      io.Field("", kRest, held.as_sent);
    }
  };
  const auto visit = [](Visitor& io, std::string_view name, Slot& slot) {
    List<NativeValue<T>> stored = slot.items<NativeValue<T>>();
    NativeValue<T>& held = io.Allocate(stored, 1)[0];
    slot.set_items(stored);
    io.Field(name, kCoding, held.value);
  };
  return {.name = type_name, .read = read, .write = write, .visit = visit};
}

}  // namespace wiretape::schema
