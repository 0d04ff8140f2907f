#include "recorder/redact/pseudonyms.h"

#include <ranges>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/base/utf16.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr size_t kAnyLength = 0;
constexpr size_t kLongestCounted = 16;  // From here on, lengths share one count.

// "anon___1", or as much of its end as fits.
std::string Spell(uint64_t number, size_t length) {
  constexpr std::string_view kDigits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  constexpr std::string_view kStem = "anon";
  std::string text(length, '_');
  size_t start = length;
  while (number > 0 && start > 0) {
    --start;
    text[start] = kDigits[number % kDigits.size()];
    number /= kDigits.size();
  }
  if (start >= kStem.size()) text.replace(0, kStem.size(), kStem);
  return text;
}

// How many bytes each character has.
std::vector<uint8_t> WidthsOf(std::string_view text) {
  std::vector<uint8_t> widths;
  while (!text.empty()) {
    const size_t before = text.size();
    TakeCharacter(text);
    widths.push_back(before - text.size());
  }
  return widths;
}

}  // namespace

uint64_t Pseudonyms::NumberOf(ByteView value, size_t length) {
  uint64_t& number = numbers_[Hash(value, length)];
  if (number == 0) {
    uint64_t& count = count_of_length_[std::min(length, kLongestCounted)];
    ++count;
    number = count;
  }
  return number;
}

void Pseudonyms::Replace(ContentKind content_kind, std::span<uint8_t> value) {
  if (value.empty()) return;
  if (content_kind == ContentKind::kBytes || content_kind == ContentKind::kUuid) {
    ReplaceBytes(value);
  } else if (content_kind == ContentKind::kUtf16) {
    ReplaceUtf16(value);
  } else {
    ReplaceUtf8(value);
  }
}

void Pseudonyms::ReplaceBytes(std::span<uint8_t> value) {
  uint64_t number = NumberOf(value, value.size());
  for (uint8_t& byte : std::views::reverse(value)) {
    byte = static_cast<uint8_t>(number);
    number >>= 8;
  }
}

void Pseudonyms::ReplaceUtf16(std::span<uint8_t> value) {
  // A name gets the same pseudonym in either encoding. Invalid text is known by its own bytes.
  const std::optional<std::string> utf8 = Utf16ToUtf8(value, std::endian::big);
  const ByteView identity = utf8 ? AsBytes(*utf8) : ByteView(value);
  const size_t length = value.size() / 2;
  const std::string letters = Spell(NumberOf(identity, length), length);
  for (size_t i = 0; i < length; ++i) {
    Store<uint16_t, std::endian::big>(&value[2 * i], static_cast<uint8_t>(letters[i]));
  }
}

// Protocols limit text by its characters and frame it by its bytes, so both counts must stay. Each
// letter of the pseudonym is therefore moved into a range of characters as wide as the original.
void Pseudonyms::ReplaceUtf8(std::span<uint8_t> value) {
  constexpr std::array<char32_t, 5> kFirstOfWidth = {0, 0, 0x100, 0x4e00, 0x20000};
  const std::vector<uint8_t> widths = WidthsOf(AsText(value));
  const std::string letters = Spell(NumberOf(value, widths.size()), widths.size());
  std::string text;
  for (size_t i = 0; i < widths.size(); ++i) {
    AppendUtf8(text, kFirstOfWidth[widths[i]] + static_cast<uint8_t>(letters[i]));
  }
  std::ranges::copy(text, value.begin());
}

std::string Pseudonyms::ForText(std::string text) {
  Replace(ContentKind::kUtf8, {reinterpret_cast<uint8_t*>(text.data()), text.size()});
  return text;
}

std::string Pseudonyms::ForAddress(std::string_view address) {
  if (address.empty()) return "";
  const size_t colon = address.rfind(':');
  const bool has_port = colon != address.npos && ParseNumber<uint16_t>(address.substr(colon + 1));
  const uint64_t host =
      NumberOf(AsBytes(has_port ? address.substr(0, colon) : address), kAnyLength);
  // The first release's prefix tells the codecs why packets hold only their ids, so it must stay.
  const bool is_of_first_release = address.starts_with(kRedactedAddressPrefix);
  return fmt::format("{}{:x}:{:x}]{}",
                     is_of_first_release ? kRedactedAddressPrefix : kPseudonymAddressPrefix,
                     host >> 16, host & 0xffff, has_port ? address.substr(colon) : "");
}

}  // namespace wiretape
