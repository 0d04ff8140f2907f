// Bedrock's primitives. Fixed-width numbers are little-endian.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/bytes.h"
#include "core/minecraft/nbt.h"

namespace wiretape::bedrock {

// The versions that changed a layout.
constexpr int kWithAngularVelocity = 712;
constexpr int kWithDefaultRange = 729;
constexpr int kWithVerticalFlight = 776;
constexpr int kWithRepeatedType = 2168;
constexpr int kWithLerpTicks = 2192;
constexpr int kWithBlockSeats = 2225;

using BlockPos = std::array<int32_t, 3>;

// As on the wire: two little-endian halves.
struct UuidCoding {
  using Type = ByteView;
  static constexpr ContentKind kContentKind = ContentKind::kUuid;
  static constexpr size_t kSize = 16;

  ByteView Read(ByteReader& in) const { return in.Take(kSize); }
  void Write(ByteWriter& out, ByteView bytes) const {
    constexpr std::array<uint8_t, kSize> kNil{};
    if (!bytes.empty() && bytes.size() != kSize) out.Reject("a uuid has 16 bytes");
    out.Append(bytes.empty() ? kNil : bytes);
  }
};

// The codings of NBT in packets, for NbtCoding.
struct NetworkNbtDialect {
  using Short = Fixed<int16_t>;
  using Int = Zigzag<int32_t>;
  using Long = Zigzag<int64_t>;
  using Float = Fixed<float>;
  using Double = Fixed<double>;
  using Text = String<Varint<uint32_t>>;
  static constexpr Mark kMarkOfWideNumbers = Mark::kNone;
};

constexpr Fixed<uint16_t> kU16;
constexpr Fixed<int16_t> kI16;
constexpr Fixed<uint32_t> kU32;
constexpr Fixed<int32_t> kI32;
constexpr Fixed<uint64_t> kU64;
constexpr Fixed<float> kF32;
constexpr Varint<uint32_t> kVarU32;
constexpr Varint<uint64_t> kVarU64;
constexpr Zigzag<int32_t> kVarI32;
constexpr Zigzag<int64_t> kVarI64;
constexpr String<Varint<uint32_t>> kString;
// A name from one of the game's registries, which says nothing about anyone.
constexpr auto kIdentifier = MarkAs<Mark::kPublic>(kString);
constexpr Blob<Varint<uint32_t>> kBytes;
constexpr Repeat<Fixed<float>, 3> kVec3;
constexpr Repeat<Zigzag<int32_t>, 3> kBlockPos;
constexpr UuidCoding kUuid;
inline constexpr ListOf kList{kVarU32, kStruct};
constexpr UnlessSentinel<minecraft::NbtCoding<NetworkNbtDialect>> kNbt{minecraft::kNoNbt, {}};

// An entity has two unrelated ids. Most updates name it by its runtime id, and removals and links
// by its unique id.
constexpr auto kRuntimeId = MarkAs<Mark::kEntity>(kVarU64);
constexpr auto kUniqueId = MarkAs<Mark::kEntity>(kVarI64);
constexpr auto kFixedUniqueId = MarkAs<Mark::kEntity>(Fixed<int64_t>());
constexpr auto kRelatedRuntimeId = MarkAs<Mark::kRelatedEntity>(kVarU64);
constexpr auto kRelatedUniqueId = MarkAs<Mark::kRelatedEntity>(kVarI64);

}  // namespace wiretape::bedrock
