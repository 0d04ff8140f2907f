#include "core/io/decompress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace wiretape {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";
constexpr std::string_view kZstdSkippableMagic = "\x50\x2a\x4d\x18";

// What gzip and zstd share: feeding the library, going on from frame to frame, and turning a fault
// into damage.
class DecompressingSource : public ByteSource {
 public:
  DecompressingSource(Input compressed, std::string_view format)
      : compressed_(std::move(compressed)), format_(format) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    while (damage_.empty()) {
      const ByteView from = compressed_.Peek(1);
      if (!compressed_.status()) return Forward(compressed_.status());
      if (from.empty() && between_frames_) break;
      // Tapes and block devices pad a file with zeros. No frame starts with one.
      if (between_frames_ && from[0] == 0) {
        compressed_.Skip(std::min(AsText(from).find_first_not_of('\0'), from.size()));
        continue;
      }

      const Step step = Decompress(from, into);
      compressed_.Skip(step.consumed);
      between_frames_ = step.frame_ended;
      const bool is_cut = from.empty() && step.produced == 0 && !step.frame_ended;
      if (step.fault != nullptr || is_cut) {
        damage_ = fmt::format("the {} data stops at byte {}: {}", format_, compressed_.offset(),
                              step.fault != nullptr ? step.fault : "it is cut short");
      }
      if (step.produced > 0) return step.produced;
    }
    return 0;
  }

  void Park() override { compressed_.Park(); }
  std::string damage() const override { return damage_; }

 protected:
  // What one call of the library did.
  struct Step {
    size_t consumed;
    size_t produced;
    bool frame_ended;
    const char* fault;  // The library's words for what is wrong, or null.
  };

  virtual Step Decompress(ByteView from, std::span<uint8_t> into) = 0;

 private:
  Input compressed_;
  std::string_view format_;
  bool between_frames_ = true;
  std::string damage_;
};

class GzipSource : public DecompressingSource {
 public:
  explicit GzipSource(Input compressed) : DecompressingSource(std::move(compressed), "gzip") {
    constexpr int kExpectGzipHeader = 16;
    inflateInit2(&stream_, MAX_WBITS + kExpectGzipHeader);
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  Step Decompress(ByteView from, std::span<uint8_t> into) override {
    stream_.next_in = from.data();
    stream_.avail_in = from.size();
    stream_.next_out = into.data();
    stream_.avail_out = into.size();
    const int code = inflate(&stream_, Z_NO_FLUSH);
    Step step{.consumed = from.size() - stream_.avail_in,
              .produced = into.size() - stream_.avail_out,
              .frame_ended = code == Z_STREAM_END,
              .fault = nullptr};
    if (code == Z_STREAM_END) {
      inflateReset(&stream_);
    } else if (code != Z_OK && code != Z_BUF_ERROR) {
      step.fault = stream_.msg != nullptr ? stream_.msg : zError(code);
    }
    return step;
  }

  z_stream stream_{};
};

class ZstdSource : public DecompressingSource {
 public:
  explicit ZstdSource(Input compressed) : DecompressingSource(std::move(compressed), "zstd") {
    // `zstd --long` may use a larger window than the library accepts by default.
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdSource() override { ZSTD_freeDStream(stream_); }

 private:
  Step Decompress(ByteView from, std::span<uint8_t> into) override {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    const size_t code = ZSTD_decompressStream(stream_, &out, &in);
    return {.consumed = in.pos,
            .produced = out.pos,
            .frame_ended = code == 0,
            .fault = ZSTD_isError(code) ? ZSTD_getErrorName(code) : nullptr};
  }

  ZSTD_DStream* stream_ = ZSTD_createDStream();
};

}  // namespace

Input Decompressed(Input input) {
  const std::string_view start = AsText(input.Peek(4));
  std::string name = input.name();
  if (start.starts_with(kGzipMagic)) {
    return {std::move(name), std::make_unique<GzipSource>(std::move(input))};
  }
  // pzstd starts with a skippable frame.
  if (start.starts_with(kZstdMagic) || start.starts_with(kZstdSkippableMagic)) {
    return {std::move(name), std::make_unique<ZstdSource>(std::move(input))};
  }
  return input;
}

}  // namespace wiretape
