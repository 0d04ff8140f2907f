#include "core/minecraft/natives.h"

#include <array>
#include <cstdint>
#include <string_view>

#include "core/minecraft/java_codings.h"
#include "core/minecraft/nbt.h"

namespace wiretape::minecraft {
namespace {

using schema::Native;
using schema::NativeOf;

constexpr PackedPosition kXyzCoding{.y_is_last = false};
constexpr PackedPosition kXzyCoding{.y_is_last = true};
constexpr PackedVelocity kVelocityCoding;
constexpr NbtCoding<JavaNbtDialect> kNamedNbtCoding{.has_name = true};
constexpr NbtCoding<JavaNbtDialect> kBareNbtCoding{.has_name = false};
constexpr ModifiedUtf8 kModifiedUtf8Coding;
constexpr Utf16String kUtf16Coding;

constexpr Native kNamedNbt = NativeOf<Nbt, kNamedNbtCoding>("named_nbt");
constexpr Native kBareNbt = NativeOf<Nbt, kBareNbtCoding>("bare_nbt");
constexpr Native kModifiedUtf8 = NativeOf<std::string_view, kModifiedUtf8Coding>("modified_utf8");
constexpr Native kUtf16 = NativeOf<std::string_view, kUtf16Coding>("string16");

}  // namespace

constexpr Native kPositionXyz = NativeOf<int64_t, kXyzCoding>("position_xyz");
constexpr Native kPositionXzy = NativeOf<int64_t, kXzyCoding>("position_xzy");
constexpr Native kPackedVelocity = NativeOf<std::string_view, kVelocityCoding>("packed_velocity");

std::span<const Native* const> JavaAndBetaNatives() {
  static constexpr std::array kNatives = {&kPositionXyz, &kPositionXzy, &kPackedVelocity,
                                          &kNamedNbt,    &kBareNbt,     &kModifiedUtf8,
                                          &kUtf16};
  return kNatives;
}

}  // namespace wiretape::minecraft
