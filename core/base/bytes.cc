#include "core/base/bytes.h"

namespace wiretape {
namespace {

int HexDigit(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  if (c >= 'a' && c <= 'f') return c - 'a' + 10;
  if (c >= 'A' && c <= 'F') return c - 'A' + 10;
  return -1;
}

}  // namespace

std::string ToHex(ByteView bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(2 * bytes.size(), '0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    hex[2 * i] = kDigits[bytes[i] >> 4];
    hex[2 * i + 1] = kDigits[bytes[i] & 15];
  }
  return hex;
}

Result<Buffer> FromHex(std::string_view hex) {
  constexpr std::string_view kSeparators = " \t\r\n:";
  Buffer bytes;
  bytes.reserve(hex.size() / 2);
  size_t at = hex.starts_with("0x") || hex.starts_with("0X") ? 2 : 0;
  while (at < hex.size()) {
    const int high = HexDigit(hex[at]);
    if (high < 0) {
      if (!kSeparators.contains(hex[at])) return Fail("character {} is not a hex digit", at + 1);
      ++at;
      continue;
    }
    const int low = at + 1 < hex.size() ? HexDigit(hex[at + 1]) : -1;
    if (low < 0) return Fail("the byte at character {} needs two hex digits", at + 1);
    bytes.push_back(static_cast<uint8_t>(high << 4 | low));
    at += 2;
  }
  return bytes;
}

}  // namespace wiretape
