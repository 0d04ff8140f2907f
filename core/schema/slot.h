// The storage of a message that a schema describes: a tree of slots in an arena.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/schema/integers.h"

namespace wiretape::schema {

// One value of any type; its Node says which members count. An optional, a match and a mark have no
// slot of their own, and share that of the value inside.
struct Slot {
  int64_t number = 0;  // An integer, a bool, or the bits of a float.
  const void* data = nullptr;
  uint32_t size = 0;
  Spelling spelling;          // Of the number, or of the length in front of the data.
  uint8_t presence = 0;       // Of an optional: 0 if it is absent, and else its byte.
  bool is_ruled_out = false;  // Its field has a condition, which does not hold.

  // The `presence` of a section that was read. That of any other is 0.
  static constexpr uint8_t kSectionSent = 1;
  static constexpr uint8_t kSectionAbsent = 2;

  // A text or a blob.
  std::string_view bytes() const { return {static_cast<const char*>(data), size}; }
  void set_bytes(std::string_view bytes) {
    data = bytes.data();
    size = static_cast<uint32_t>(bytes.size());
  }

  // The items of a list, or the fields of a record. Empty for a record that was left out of JSON.
  template <typename T = Slot>
  List<T> items() const {
    return {static_cast<T*>(const_cast<void*>(data)), size};
  }
  template <typename T>
  void set_items(List<T> items) {
    data = items.begin();
    size = static_cast<uint32_t>(items.size());
  }
};

static_assert(sizeof(Slot) == 24);

}  // namespace wiretape::schema
