#include "core/base/bytes.h"

#include <algorithm>
#include <array>

namespace wiretape {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr uint8_t kNoDigit = 0xff;

constexpr auto kDigitsOfByte = [] {
  std::array<std::array<char, 2>, 256> digits{};
  for (size_t byte = 0; byte < digits.size(); ++byte)
    digits[byte] = {kHexDigits[byte >> 4], kHexDigits[byte & 15]};
  return digits;
}();

// It has no table and no branch, so that the compiler can do many digits at once.
uint8_t ValueOfDigit(char c) {
  const auto number = static_cast<uint8_t>(c - '0');
  const auto letter = static_cast<uint8_t>((c | ('a' - 'A')) - 'a');
  const uint8_t as_number = number < 10 ? number : kNoDigit;
  const uint8_t as_letter = letter < 6 ? letter + 10 : kNoDigit;
  return as_number & as_letter;
}

// Returns the bits of all the digits' values together, which are kNoDigit if one was no digit.
template <size_t kBytes>
uint8_t ReadHexBlock(const char* digits, uint8_t* bytes) {
  std::array<uint8_t, 2 * kBytes> values;
  uint8_t all_bits = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = ValueOfDigit(digits[i]);
    all_bits |= values[i];
  }
  for (size_t i = 0; i < kBytes; ++i) bytes[i] = values[2 * i] << 4 | values[(2 * i) + 1];
  return all_bits;
}

// Reads hex as programs write it, which is pairs of digits and nothing else.
bool ReadBareHex(std::string_view hex, Buffer& bytes) {
  constexpr size_t kBlock = 16;
  const size_t size = hex.size() / 2;
  bytes.resize(size);
  uint8_t all_bits = 0;
  if (size < kBlock) {
    for (size_t at = 0; at < size; ++at) all_bits |= ReadHexBlock<1>(&hex[2 * at], &bytes[at]);
  } else {
    for (size_t next = 0; next < size; next += kBlock) {
      const size_t at = std::min(next, size - kBlock);  // The last block overlaps the one before.
      all_bits |= ReadHexBlock<kBlock>(&hex[2 * at], &bytes[at]);
    }
  }
  return all_bits != kNoDigit && hex.size() % 2 == 0;
}

}  // namespace

void WriteHex(ByteView bytes, char* digits) {
#pragma GCC unroll 4
  for (const uint8_t byte : bytes) {
    std::memcpy(digits, kDigitsOfByte[byte].data(), 2);
    digits += 2;
  }
}

std::string ToHex(ByteView bytes) {
  std::string hex(2 * bytes.size(), '0');
  WriteHex(bytes, hex.data());
  return hex;
}

Status ReadHex(std::string_view hex, Buffer& bytes) {
  if (ReadBareHex(hex, bytes)) return {};

  constexpr std::string_view kSeparators = " \t\r\n:";
  bytes.clear();
  size_t at = hex.starts_with("0x") || hex.starts_with("0X") ? 2 : 0;
  while (at < hex.size()) {
    const uint8_t high = ValueOfDigit(hex[at]);
    if (high == kNoDigit) {
      if (!kSeparators.contains(hex[at])) return Fail("character {} is not a hex digit", at + 1);
      ++at;
      continue;
    }
    const uint8_t low = at + 1 < hex.size() ? ValueOfDigit(hex[at + 1]) : kNoDigit;
    if (low == kNoDigit) return Fail("the byte at character {} needs two hex digits", at + 1);
    bytes.push_back(static_cast<uint8_t>(high << 4 | low));
    at += 2;
  }
  return {};
}

Result<Buffer> FromHex(std::string_view hex) {
  Buffer bytes;
  if (Status read = ReadHex(hex, bytes); !read) return Forward(read);
  return bytes;
}

}  // namespace wiretape
