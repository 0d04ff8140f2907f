#include "core/base/bytes.h"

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

constexpr auto kValueOfDigit = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (uint8_t value = 0; value < 16; ++value) values[kHexDigits[value]] = value;
  for (uint8_t value = 10; value < 16; ++value) values['A' + value - 10] = value;
  return values;
}();

uint8_t ValueOfDigit(char c) { return kValueOfDigit[static_cast<uint8_t>(c)]; }

// Reads hex as programs write it, which is pairs of digits and nothing else. It looks for other
// characters only at the end, so that the loop has no branch.
bool ReadBareHex(std::string_view hex, Buffer& bytes) {
  bytes.resize(hex.size() / 2);
  const char* pair = hex.data();
  unsigned all_bits = 0;
#pragma GCC unroll 4
  for (uint8_t& byte : bytes) {
    const unsigned high = ValueOfDigit(pair[0]);
    const unsigned low = ValueOfDigit(pair[1]);
    all_bits |= high | low;
    byte = static_cast<uint8_t>(high << 4 | low);
    pair += 2;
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
