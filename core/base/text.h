// Text that came from outside: validating it, and making it safe to show.
#pragma once

#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wiretape {

// Removes one character from the front of `text`, which must not be empty. If that is not valid
// UTF-8, removes one byte and returns nothing.
std::optional<char32_t> TakeCharacter(std::string_view& text);

// Appends the character's one to four bytes. A surrogate gives three bytes that are not valid
// UTF-8, which is how Java's modified UTF-8 spells it.
void AppendUtf8(std::string& text, char32_t character);

// How many bytes at the start of the text are ASCII, and no lower than a space.
size_t CountPlainAscii(std::string_view text);

// False for overlong forms, surrogates and cut characters too.
bool IsUtf8(std::string_view text);

// How many UTF-16 code units the text would take. A byte that is not valid UTF-8 counts as one.
size_t Utf16Length(std::string_view text);

// True for characters that could steer a terminal, reorder a line, or are illegal in XML.
bool IsControl(char32_t character);

// The text with control characters and invalid bytes spelt as \xNN or \uNNNN.
std::string Printable(std::string_view text);

// Printable, in double quotes, and cut short if long: for citing input in a message.
std::string Quoted(std::string_view text);

// "1 record", "2 records".
std::string Count(uint64_t count, std::string_view noun);

// The text without the spaces, tabs and line ends around it.
std::string_view Trim(std::string_view text);

// The pieces point into `text`. Empty ones are kept, so there is always at least one.
std::vector<std::string_view> Split(std::string_view text, char separator);

// The items, which are strings or views, with the separator between each two.
template <typename Range>
std::string Join(const Range& items, std::string_view separator = ", ") {
  std::string joined;
  std::string_view before;
  for (const auto& item : items) {
    joined.append(before).append(item);
    before = separator;
  }
  return joined;
}

// The whole of `text` as a number, if it is one and fits.
template <typename T, typename... Base>
std::optional<T> ParseNumber(std::string_view text, Base... base) {
  T number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace wiretape
