#include "recorder/redact/pseudonyms.h"

#include "core/base/hash.h"
#include "core/base/text.h"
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
  for (; number > 0 && start > 0; number /= kDigits.size())
    text[--start] = kDigits[number % kDigits.size()];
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

std::string Narrowed(ByteView utf16) {
  std::string text;
  for (size_t at = 0; at + 1 < utf16.size(); at += 2)
    AppendUtf8(text, LoadBig<uint16_t>(&utf16[at]));
  return text;
}

}  // namespace

uint64_t Pseudonyms::NumberOf(ByteView value, size_t length) {
  uint64_t& number = numbers_[Hash(value, length)];
  if (number == 0) number = ++count_of_length_[std::min(length, kLongestCounted)];
  return number;
}

void Pseudonyms::Replace(ContentKind content_kind, std::span<uint8_t> value) {
  if (value.empty()) return;
  if (content_kind == ContentKind::kBytes || content_kind == ContentKind::kUuid) {
    uint64_t number = NumberOf(value, value.size());
    for (auto byte = value.rbegin(); byte != value.rend(); ++byte, number >>= 8) *byte = number;
  } else if (content_kind == ContentKind::kUtf16) {
    const size_t length = value.size() / 2;
    uint8_t* to = value.data();
    for (const char letter : Spell(NumberOf(AsBytes(Narrowed(value)), length), length))
      Store<uint16_t, std::endian::big>(std::exchange(to, to + 2), static_cast<uint8_t>(letter));
  } else {
    // Protocols limit text by its characters and frame it by its bytes, so both must stay.
    constexpr std::array<char32_t, 5> kFirstOfWidth = {0, 0, 0x100, 0x4e00, 0x20000};
    const std::vector<uint8_t> widths = WidthsOf(AsText(value));
    const std::string letters = Spell(NumberOf(value, widths.size()), widths.size());
    std::string text;
    for (size_t i = 0; i < widths.size(); ++i)
      AppendUtf8(text, kFirstOfWidth[widths[i]] + static_cast<uint8_t>(letters[i]));
    std::ranges::copy(text, value.begin());
  }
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
  return fmt::format("{}{:x}:{:x}]{}", kRedactedAddressPrefix, host >> 16, host & 0xffff,
                     has_port ? address.substr(colon) : "");
}

}  // namespace wiretape
