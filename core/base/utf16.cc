#include "core/base/utf16.h"

#include <fmt/core.h>
#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace wiretape {
namespace {

// One direction of iconv. Opening it is slow and using it is not thread-safe, so each thread keeps
// its own. None of these encodings carries state from one call to the next.
class Converter {
 public:
  Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
    if (reinterpret_cast<intptr_t>(handle_) != -1) return;
    fmt::print(stderr, "wiretape: the C library cannot convert {} to {}; install its gconv files\n",
               from, to);
    std::abort();
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  ConvertedText Convert(std::string_view input) {
    if (input.empty()) return {};
    // The worst case in either direction is ASCII, which doubles.
    std::string output(2 * input.size(), '\0');
    char* from = const_cast<char*>(input.data());  // iconv only reads through it.
    char* to = output.data();
    size_t unread = input.size();
    size_t room = output.size();
    const bool failed = iconv(handle_, &from, &unread, &to, &room) == SIZE_MAX;
    const bool is_invalid = failed && errno == EILSEQ;
    output.resize(output.size() - room);
    return {.text = std::move(output),
            .bytes_used = input.size() - unread,
            .stopped_at_invalid = is_invalid};
  }

 private:
  iconv_t handle_;
};

}  // namespace

ConvertedText ConvertUtf16Prefix(ByteView utf16, std::endian order) {
  thread_local Converter from_big("UTF-16BE", "UTF-8");
  thread_local Converter from_little("UTF-16LE", "UTF-8");
  Converter& converter = order == std::endian::big ? from_big : from_little;
  return converter.Convert(AsText(utf16));
}

std::optional<std::string> Utf16ToUtf8(ByteView utf16, std::endian order) {
  ConvertedText converted = ConvertUtf16Prefix(utf16, order);
  if (converted.bytes_used < utf16.size()) return std::nullopt;
  return std::move(converted.text);
}

std::optional<Buffer> Utf8ToUtf16(std::string_view utf8, std::endian order) {
  thread_local Converter to_big("UTF-8", "UTF-16BE");
  thread_local Converter to_little("UTF-8", "UTF-16LE");
  Converter& converter = order == std::endian::big ? to_big : to_little;
  const ConvertedText converted = converter.Convert(utf8);
  if (converted.bytes_used < utf8.size()) return std::nullopt;
  return ToBuffer(AsBytes(converted.text));
}

}  // namespace wiretape
