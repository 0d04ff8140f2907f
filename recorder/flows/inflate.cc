#include "recorder/flows/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "core/base/result.h"

namespace wiretape {
namespace {

// One for each thread, not for each link: its window alone is 32 KiB.
struct Inflater {
  Inflater() { inflateInit(&stream); }
  Inflater(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  z_stream stream{};
  Buffer plain = Buffer(64 * kKiB);
};

}  // namespace

Result<ByteView> Inflate(ByteView compressed, DeflateFormat form, size_t limit) {
  thread_local Inflater inflater;
  auto& [stream, plain] = inflater;
  inflateReset2(&stream, form == DeflateFormat::kRaw ? -MAX_WBITS : MAX_WBITS);
  stream.next_in = compressed.data();
  stream.avail_in = compressed.size();
  while (true) {
    stream.next_out = plain.data() + stream.total_out;
    stream.avail_out = plain.size() - stream.total_out;
    const int code = inflate(&stream, Z_NO_FLUSH);
    if (stream.total_out > limit) return Fail("it inflates to more than {} bytes", limit);
    // Some senders flush a raw stream and never finish it; zlib flags the end of a block.
    constexpr int kAtBlockEnd = 128;
    const bool flushed = form == DeflateFormat::kRaw && stream.avail_in == 0 &&
                         stream.avail_out > 0 && (stream.data_type & kAtBlockEnd) != 0;
    if (code == Z_STREAM_END || (flushed && code == Z_OK))
      return ByteView(plain).first(stream.total_out);
    if (stream.avail_out > 0 || (code != Z_OK && code != Z_BUF_ERROR)) {
      return Fail("it does not inflate: {}",
                  stream.msg != nullptr ? stream.msg : "it is cut short");
    }
    plain.resize(std::min(2 * plain.size(), limit + 1));
  }
}

}  // namespace wiretape
