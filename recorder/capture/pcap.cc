// The classic format: one header, then a header and the bytes of each packet.

#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/io/input.h"
#include "recorder/capture/capture_file.h"

namespace wiretape {
namespace {

// The magic number gives the unit of time and the size of a packet's header. It also shows the byte
// order of the machine that wrote it.
struct Dialect {
  uint32_t magic;
  int64_t nanoseconds_per_tick;
  size_t packet_header_size;
};

constexpr size_t kFileHeaderSize = 24;
constexpr std::array<Dialect, 3> kDialects = {{
    {.magic = 0xa1b2c3d4, .nanoseconds_per_tick = 1000, .packet_header_size = 16},
    {.magic = 0xa1b23c4d, .nanoseconds_per_tick = 1, .packet_header_size = 16},
    // Some Linux and router builds of tcpdump.
    {.magic = 0xa1b2cd34, .nanoseconds_per_tick = 1000, .packet_header_size = 24},
}};

// Offsets in the file's header, and in a packet's.
constexpr size_t kLinkTypeAt = 20;
constexpr size_t kSecondsAt = 0;
constexpr size_t kTicksAt = 4;
constexpr size_t kCapturedSizeAt = 8;
constexpr size_t kWireSizeAt = 12;

const Dialect* FindDialect(ByteView start) {
  if (start.size() < 4) return nullptr;
  for (const Dialect& dialect : kDialects) {
    const auto magic = Load<uint32_t>(start.data());
    if (magic == dialect.magic || std::byteswap(magic) == dialect.magic) return &dialect;
  }
  return nullptr;
}

class PcapFile : public CaptureFile {
 public:
  explicit PcapFile(Input input)
      : CaptureFile(std::move(input)), dialect_(*FindDialect(input_.Peek(4))) {
    big_endian_ = Load<uint32_t>(input_.Peek(4).data()) != dialect_.magic;
  }

  std::optional<Packet> Next() override {
    if (input_.offset() == 0) {
      const std::optional<ByteView> header = Need(kFileHeaderSize);
      if (!header) return std::nullopt;
      // The upper half describes checksums.
      link_type_ = Field<uint32_t>(*header, kLinkTypeAt) & 0xffff;
      input_.Skip(kFileHeaderSize);
    }
    if (input_.Peek(1).empty()) return std::nullopt;
    const std::optional<ByteView> header = Need(dialect_.packet_header_size);
    if (!header) return std::nullopt;
    const std::optional<ByteView> whole =
        Need(header->size() + Field<uint32_t>(*header, kCapturedSizeAt));
    if (!whole) return std::nullopt;
    input_.Skip(whole->size());
    return Packet{.time_ns = Field<uint32_t>(*whole, kSecondsAt) * int64_t{1'000'000'000} +
                             Field<uint32_t>(*whole, kTicksAt) * dialect_.nanoseconds_per_tick,
                  .link_type = link_type_,
                  .bytes = whole->subspan(dialect_.packet_header_size),
                  .wire_size = Field<uint32_t>(*whole, kWireSizeAt)};
  }

 private:
  Dialect dialect_;
  uint32_t link_type_ = 0;
};

}  // namespace

bool LooksLikePcap(ByteView start) { return FindDialect(start) != nullptr; }

std::unique_ptr<CaptureFile> OpenPcap(Input input) {
  return std::make_unique<PcapFile>(std::move(input));
}

}  // namespace wiretape
