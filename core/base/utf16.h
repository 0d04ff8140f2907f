// UTF-16 to and from UTF-8, by the C library's iconv.
//
// A byte-order mark is an ordinary character here: the caller states the order. Every function is
// safe to call from any thread. A C library that lacks UTF-16 is broken, and ends the program.
#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace wiretape {

// The start of some text, converted as far as it could be.
struct ConvertedText {
  std::string text;
  size_t bytes_used = 0;  // How much of the input `text` stands for.

  // The next character is not valid, such as a surrogate without its partner. If this is false, any
  // bytes left over are a character that more input may complete.
  bool stopped_at_invalid = false;
};

// For a stream that arrives in pieces.
ConvertedText ConvertUtf16Prefix(ByteView utf16, std::endian order);

// Each gives nothing unless the whole input is valid. What one gives, the other turns back into the
// same bytes.
std::optional<std::string> Utf16ToUtf8(ByteView utf16, std::endian order);
std::optional<Buffer> Utf8ToUtf16(std::string_view utf8, std::endian order);

}  // namespace wiretape
