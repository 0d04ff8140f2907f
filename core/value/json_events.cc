#include "core/value/json_events.h"

#include <cctype>

namespace wiretape {
namespace {

constexpr std::string_view kBareControl = "a control character must be written as an escape";

// Refuses text that is over a limit before it is parsed, since a Value takes a hundred bytes.
Status CheckSizes(std::string_view text) {
  size_t values = 0;
  size_t characters = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
      characters = 0;
    } else if (!in_string) {
      if (c == ',' || c == '[' || c == '{') ++values;
    } else if (c != ' ' && c != ':') {  // These may stand between the bytes of hex.
      if (c == '\\') ++at;              // The escaped character may be a quote.
      ++characters;
      if (characters > 2 * kMaxJsonHexBytes)
        return Fail("a string is over the limit of {} MiB in hex", kMaxJsonHexBytes / kMiB);
    }
  }
  if (values > kMaxJsonValues) return Fail("over the limit of {} values", kMaxJsonValues);
  return {};
}

Status CheckCharacters(std::string_view text) {
  std::string_view rest = text;
  while (true) {
    rest.remove_prefix(CountPlainAscii(rest));
    if (rest.empty()) return {};
    const size_t offset = text.size() - rest.size();
    const std::optional<char32_t> character = TakeCharacter(rest);
    if (!character) return InvalidJson(offset, "a byte is not valid UTF-8");
    if (*character == 0) return InvalidJson(offset, "a zero byte");
    const bool is_white_space = *character == '\t' || *character == '\n' || *character == '\r';
    if (*character < ' ' && !is_white_space) return InvalidJson(offset, kBareControl);
  }
}

}  // namespace

Status CheckJsonText(std::string_view text) {
  // Each value takes a character, so a shorter text is within the limits.
  if (text.size() > kMaxJsonValues) {
    if (Status fits = CheckSizes(text); !fits) return fits;
  }
  return CheckCharacters(text);
}

std::unexpected<Error> TooManyKeys() {
  return Fail("over the limit of {} keys in an object", kMaxJsonMembers);
}

std::unexpected<Error> InvalidJson(size_t offset, std::string_view cause) {
  return Fail("not valid JSON at column {}: {}", offset + 1, cause);
}

std::unexpected<Error> InvalidJson(std::string_view text, const json_library::ParseResult& result) {
  const size_t offset = result.Offset();
  if (offset >= text.size()) return InvalidJson(offset, "the text ends too early");
  // The library also says this of a tab or a line end in a string.
  if (result.Code() == json_library::kParseErrorStringEscapeInvalid && text[offset] != '\\')
    return InvalidJson(offset, kBareControl);
  // The library gives a sentence, and this is to be the end of one.
  std::string cause = json_library::GetParseError_En(result.Code());
  cause.front() = static_cast<char>(std::tolower(cause.front()));
  cause.pop_back();
  return InvalidJson(offset, cause);
}

}  // namespace wiretape
