// One entry of an entity's data. A list of them keeps its wire order and its repeated keys.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/bedrock/codings.h"

namespace wiretape::bedrock {

// One property of an entity, such as its flags, its name or its air supply.
struct DataEntry {
  enum Type : uint8_t {
    kByte,
    kShort,
    kInt,
    kFloat,
    kText,
    kCompound,
    kBlockPosition,
    kInt64,
    kVector
  };

  uint32_t key = 0;       // Which property it is. names.h has the names.
  uint32_t type = kByte;  // A Type, which says which member below holds the value.
  int64_t integer = 0;    // A byte, a short, an int or an int64.
  Vec3 reals{};           // A vector. A float is the first.
  BlockPos block{};
  std::string_view text;
  // At most one item. It lies outside the entry, because it is large and rare.
  List<std::optional<minecraft::Nbt>> compound;
};

constexpr auto kDataTypeNames = std::to_array<std::string_view>(
    {"byte", "short", "int", "float", "string", "compound", "block_pos", "int64", "vec3"});

// Apart, so that the common types' code stays small.
template <typename Io>
[[gnu::noinline]] void DescribeCompound(Io& io, DataEntry& m) {
  const auto compound = io.Allocate(m.compound, 1);
  io.Field("value", kNbt, compound[0]);
}

// The value alone, by the entry's type.
template <typename Io>
[[gnu::always_inline]] inline void DescribeValue(Io& io, DataEntry& m) {
  switch (m.type) {
    case DataEntry::kByte:
      io.Field("value", kI8, m.integer);
      return;
    case DataEntry::kShort:
      io.Field("value", kI16, m.integer);
      return;
    case DataEntry::kInt:
      io.Field("value", kVarI32, m.integer);
      return;
    case DataEntry::kFloat:
      io.Field("value", kF32, m.reals[0]);
      return;
    case DataEntry::kText:
      io.Field("value", kString, m.text);
      return;
    case DataEntry::kBlockPosition:
      io.Field("value", kBlockPos, m.block);
      return;
    case DataEntry::kInt64:
      io.Field("value", kVarI64, m.integer);
      return;
    case DataEntry::kVector:
      io.Field("value", kVec3, m.reals);
      return;
    case DataEntry::kCompound:
      DescribeCompound(io, m);
      return;
    default:
      io.Require(false, fmt::format("no data type has that number ({} in version {})", m.type,
                                    io.version_for_wording()));
      return;
  }
}

template <typename Io>
[[gnu::always_inline]] inline void Describe(Io& io, DataEntry& m) {
  io.Field("key", kVarU32, m.key);
  io.Field("type", Named<Varint<uint32_t>>{{}, kDataTypeNames}, m.type);
  if (io.Since(kWithRepeatedType)) {
    uint32_t again = m.type;
    io.Framing("type", kU8, again);
    io.Require(again == m.type, "the two copies of the type differ");
  }
  DescribeValue(io, m);
}

}  // namespace wiretape::bedrock
