// Runs of bytes, fixed-width numbers in them, and hex.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/result.h"

namespace wiretape {

// A ByteView borrows its bytes, and a Buffer owns them.
using ByteView = std::span<const uint8_t>;
using Buffer = std::vector<uint8_t>;

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;

// These two view the same memory as another type. Neither copies or checks anything.
inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view AsText(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline bool Equal(ByteView a, ByteView b) { return AsText(a) == AsText(b); }
inline Buffer ToBuffer(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

// `bytes` must not point into `buffer`, which may move.
inline void Append(Buffer& buffer, ByteView bytes) {
  buffer.insert(buffer.end(), bytes.data(), bytes.data() + bytes.size());
}

// The unsigned integer as wide as T.
template <typename T>
using BitsOf =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

// Reads a number at any alignment. The caller has checked that sizeof(T) bytes are there.
template <typename T, std::endian kOrder = std::endian::little>
T Load(const uint8_t* from) {
  BitsOf<T> bits;
  std::memcpy(&bits, from, sizeof bits);
  if constexpr (kOrder != std::endian::native) bits = std::byteswap(bits);
  return std::bit_cast<T>(bits);
}

template <typename T>
T LoadBig(const uint8_t* from) {
  return Load<T, std::endian::big>(from);
}

// Writes a number at any alignment. The caller has made room for sizeof(T) bytes.
template <typename T, std::endian kOrder = std::endian::little>
void Store(uint8_t* to, T value) {
  auto bits = std::bit_cast<BitsOf<T>>(value);
  if constexpr (kOrder != std::endian::native) bits = std::byteswap(bits);
  std::memcpy(to, &bits, sizeof bits);
}

// Two lower-case digits for each byte, with nothing between them.
std::string ToHex(ByteView bytes);

// The same, into memory that has room for all the digits.
void WriteHex(ByteView bytes, char* digits);

// Takes either case, a leading "0x", and white space or colons between bytes. An error names the
// place of the bad character.
Result<Buffer> FromHex(std::string_view hex);

// The same, into a buffer whose memory is used again.
Status ReadHex(std::string_view hex, Buffer& bytes);

}  // namespace wiretape
