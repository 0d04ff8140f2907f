#include "core/base/text.h"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "core/base/bytes.h"

namespace wiretape {

std::optional<char32_t> TakeCharacter(std::string_view& text) {
  constexpr std::array<char32_t, 5> kSmallestOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const std::string_view whole = text;
  const auto lead = static_cast<uint8_t>(whole[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;

  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > whole.size()) return std::nullopt;
  char32_t character = lead & (0x7f >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((whole[i] & 0xc0) != 0x80) return std::nullopt;
    character = character << 6 | (whole[i] & 0x3f);
  }
  const bool surrogate = character >= 0xd800 && character <= 0xdfff;
  if (character < kSmallestOfLength[length] || character > 0x10ffff || surrogate) {
    return std::nullopt;
  }
  text = whole.substr(length);
  return character;
}

void AppendUtf8(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  int following = 1;
  if (character >= 0x800) following = 2;
  if (character >= 0x10000) following = 3;
  // The first byte starts with as many one bits as the character has bytes.
  text += static_cast<char>((0xff80 >> following) | (character >> (6 * following)));
  for (int i = following - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((character >> (6 * i)) & 0x3f));
  }
}

size_t CountPlainAscii(std::string_view text) {
  // Eight bytes at a time. One below a space borrows in the subtraction, which sets its top bit.
  constexpr uint64_t kSpaces = 0x2020202020202020;
  constexpr uint64_t kTopBits = 0x8080808080808080;
  const ByteView bytes = AsBytes(text);
  size_t count = 0;
  for (; count + sizeof(uint64_t) <= bytes.size(); count += sizeof(uint64_t)) {
    const auto word = Load<uint64_t>(&bytes[count]);
    if (((word | (word - kSpaces)) & kTopBits) != 0) break;
  }
  while (count < bytes.size() && bytes[count] >= ' ' && bytes[count] < 0x80) ++count;
  return count;
}

bool IsUtf8(std::string_view text) {
  while (true) {
    text.remove_prefix(CountPlainAscii(text));
    if (text.empty()) return true;
    if (!TakeCharacter(text)) return false;
  }
}

size_t Utf16Length(std::string_view text) {
  size_t units = 0;
  while (!text.empty()) {
    const bool needs_pair = TakeCharacter(text).value_or(0) >= 0x10000;
    units += needs_pair ? 2 : 1;
  }
  return units;
}

bool IsControl(char32_t character) {
  const auto within = [=](char32_t low, char32_t high) {
    return character >= low && character <= high;
  };
  const bool steers_terminal = character < 0x20 || within(0x7f, 0x9f);
  const bool breaks_or_reorders_line = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  const bool is_illegal_in_xml = within(0xfffe, 0xffff);
  return steers_terminal || breaks_or_reorders_line || is_illegal_in_xml;
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text[0]);
    const std::optional<char32_t> character = TakeCharacter(text);
    if (character && !IsControl(*character)) {
      AppendUtf8(printable, *character);
    } else if (character && *character >= 0x80) {
      printable += fmt::format("\\u{:04x}", static_cast<uint32_t>(*character));
    } else {
      printable += fmt::format("\\x{:02x}", lead);
    }
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  constexpr int kMostCharacters = 80;
  std::string_view rest = text;
  for (int i = 0; i < kMostCharacters && !rest.empty(); ++i) TakeCharacter(rest);
  text.remove_suffix(rest.size());
  return fmt::format("\"{}{}\"", Printable(text), rest.empty() ? "" : "...");
}

std::string Count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const size_t at = text.find(separator);
    if (at == std::string_view::npos) break;
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(text);
  return pieces;
}

}  // namespace wiretape
