// One entry of an entity's data. A list of them keeps its wire order and its repeated keys.
#pragma once

#include "core/bedrock/codings.h"
#include "core/bedrock/names.h"

namespace wiretape::bedrock {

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

  uint32_t key = 0;
  uint32_t type = kByte;
  int64_t integer = 0;
  Vec3 reals{};  // A float is the first.
  BlockPos block{};
  std::string_view text;
  List<std::optional<minecraft::Nbt>>
      compound;  // One item; kept apart because it is large and rare.
};

constexpr auto kDataTypeNames = std::to_array<std::string_view>(
    {"byte", "short", "int", "float", "string", "compound", "block_pos", "int64", "vec3"});

// Apart, so that the common types' code stays small.
template <typename Io>
[[gnu::noinline]] void DescribeCompound(Io& io, DataEntry& m) {
  io.Allocate(m.compound, 1);
  io.Field("value", kNbt, m.compound[0]);
}

template <typename Io>
[[gnu::always_inline]] inline void DescribeValue(Io& io, DataEntry& m) {
  switch (m.type) {
    case DataEntry::kByte:
      return io.Field("value", kI8, m.integer);
    case DataEntry::kShort:
      return io.Field("value", kI16, m.integer);
    case DataEntry::kInt:
      return io.Field("value", kVarI32, m.integer);
    case DataEntry::kFloat:
      return io.Field("value", kF32, m.reals[0]);
    case DataEntry::kText:
      return io.Field("value", kString, m.text);
    case DataEntry::kBlockPosition:
      return io.Field("value", kBlockPos, m.block);
    case DataEntry::kInt64:
      return io.Field("value", kVarI64, m.integer);
    case DataEntry::kVector:
      return io.Field("value", kVec3, m.reals);
    case DataEntry::kCompound:
      return DescribeCompound(io, m);
    default:
      return io.Require(false, "no data type has that number");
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
  io.Label("means", [&] {
    return LabelOf(m.key, m.type == DataEntry::kInt64 ? std::optional(m.integer) : std::nullopt);
  });
}

}  // namespace wiretape::bedrock
