// Stand-ins for personal values.
#pragma once

#include <map>
#include <string>

#include "core/base/recent_map.h"
#include "core/wire/describe.h"

namespace wiretape {

// A pseudonym counts the values of its length in order of appearance, so it gives away nothing but
// that length, and which values are equal.
class Pseudonyms {
 public:
  // A value that was last seen longer ago than this many others may get a new pseudonym.
  static constexpr size_t kRememberedValues = 500'000;

  // Overwrites the value with its pseudonym, which has as many bytes and as many characters.
  void Replace(ContentKind content_kind, std::span<uint8_t> value);

  // The same for UTF-8 text that is not in a message.
  std::string ForText(std::string text);

  // "HOST:PORT", where the host becomes an address for documentation and the port stays.
  std::string ForAddress(std::string_view address);

 private:
  void ReplaceBytes(std::span<uint8_t> value);
  void ReplaceUtf16(std::span<uint8_t> value);
  void ReplaceUtf8(std::span<uint8_t> value);

  // From 1, among the values of that length.
  uint64_t NumberOf(ByteView value, size_t length);

  RecentMap<uint64_t, uint64_t> numbers_{kRememberedValues};
  std::map<size_t, uint64_t> count_of_length_;
};

}  // namespace wiretape
