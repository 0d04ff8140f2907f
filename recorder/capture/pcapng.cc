// pcapng: blocks, in sections that each have their own byte order and interfaces.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/io/input.h"
#include "recorder/capture/capture_file.h"

namespace wiretape {
namespace {

constexpr uint32_t kSectionBlock = 0x0a0d0d0a;
constexpr uint32_t kInterfaceBlock = 1;
constexpr uint32_t kObsoletePacketBlock = 2;
constexpr uint32_t kSimplePacketBlock = 3;
constexpr uint32_t kStatisticsBlock = 5;
constexpr uint32_t kEnhancedPacketBlock = 6;

constexpr uint32_t kByteOrderMagic = 0x1a2b3c4d;
constexpr uint16_t kEndOfOptions = 0;
constexpr uint16_t kResolutionOption = 9;
constexpr uint16_t kOffsetOption = 14;
constexpr uint16_t kDropsBeforePacketOption = 4;
constexpr uint16_t kInterfaceDropsOption = 5;
constexpr uint16_t kSystemDropsOption = 7;

constexpr size_t kFrameSize = 12;  // A block's type, and its length before and after the body.
constexpr size_t kMaxInterfaces = 65536;

constexpr size_t Padded(size_t size) { return (size + 3) & ~size_t{3}; }

struct Interface {
  uint32_t link_type = 0;
  uint32_t snap_length = 0;
  uint8_t resolution = 6;  // A tick is 10^-n seconds, or 2^-n if the top bit is set.
  uint64_t offset_seconds = 0;
  uint64_t drops = 0;  // Those that have been stated so far.

  int64_t Nanoseconds(uint64_t ticks) const {
    constexpr uint64_t kPerSecond = 1'000'000'000;
    __uint128_t scaled = static_cast<__uint128_t>(ticks) * kPerSecond;
    if (resolution >= 0x80) {
      scaled >>= resolution & 0x7f;
    } else {
      for (int i = 0; i < resolution; ++i) scaled /= 10;
    }
    return static_cast<int64_t>(static_cast<uint64_t>(scaled) + offset_seconds * kPerSecond);
  }
};

class PcapngFile : public CaptureFile {
 public:
  explicit PcapngFile(Input input) : CaptureFile(std::move(input)) {}

  std::optional<Packet> Next() override {
    while (!input_.Peek(1).empty()) {
      const std::optional<ByteView> block = NeedBlock();
      if (!block) break;
      const ByteView body = block->subspan(8, block->size() - kFrameSize);
      const Result<std::optional<Packet>> packet = ReadBody(Field<uint32_t>(*block, 0), body);
      if (!packet) return Stop(packet.error().message);
      input_.Skip(block->size());
      if (*packet) return *packet;
    }
    return std::nullopt;
  }

 private:
  // The next block, not yet consumed. A section header sets the byte order of its own length too.
  std::optional<ByteView> NeedBlock() {
    const std::optional<ByteView> start = Need(kFrameSize);
    if (!start) return std::nullopt;
    if (Load<uint32_t>(start->data()) == kSectionBlock) {
      big_endian_ = Load<uint32_t>(&(*start)[8]) != kByteOrderMagic;
      if (Field<uint32_t>(*start, 8) != kByteOrderMagic) return Stop("a section header is damaged");
    }
    const auto size = Field<uint32_t>(*start, 4);
    if (size < kFrameSize || size % 4 != 0) return Stop("a block's length is impossible");
    const std::optional<ByteView> block = Need(size);
    if (block && Field<uint32_t>(*block, size - 4) != size)
      return Stop("a block's two lengths differ");
    return block;
  }

  // Returns the block's packet, if it holds one. Blocks of unknown types are skipped.
  Result<std::optional<Packet>> ReadBody(uint32_t type, ByteView body) {
    switch (type) {
      case kSectionBlock:
        interfaces_.clear();
        return std::nullopt;
      case kInterfaceBlock:
        if (body.size() < 8 || interfaces_.size() == kMaxInterfaces) {
          return Fail("an interface block is damaged");
        }
        interfaces_.push_back(ReadInterface(body));
        return std::nullopt;
      case kSimplePacketBlock:
        return ReadSimplePacket(body);
      case kObsoletePacketBlock:
      case kEnhancedPacketBlock:
        return ReadTimedPacket(type, body);
      case kStatisticsBlock:
        ReadStatistics(body);
        return std::nullopt;
      default:
        return std::nullopt;
    }
  }

  // Visits the options that start at `at`. An option is a u16 code, a u16 size, and a value that is
  // padded to a multiple of 4 bytes.
  void ForEachOption(ByteView body, size_t at, FunctionRef<void(uint16_t, ByteView)> visit) const {
    while (at + 4 <= body.size()) {
      const auto code = Field<uint16_t>(body, at);
      const size_t size = Field<uint16_t>(body, at + 2);
      at += 4;
      if (code == kEndOfOptions || at + size > body.size()) break;
      visit(code, body.subspan(at, size));
      at += Padded(size);
    }
  }

  // The body is a u16 link type, 2 reserved bytes, a u32 snap length, and options.
  Interface ReadInterface(ByteView body) const {
    Interface interface{.link_type = Field<uint16_t>(body, 0),
                        .snap_length = Field<uint32_t>(body, 4)};
    ForEachOption(body, 8, [&](uint16_t code, ByteView value) {
      if (code == kResolutionOption && value.size() == 1) interface.resolution = value[0];
      if (code == kOffsetOption && value.size() == 8)
        interface.offset_seconds = Field<uint64_t>(value, 0);
    });
    return interface;
  }

  // The body is the interface, a time of 8 bytes, and options. They count from the capture's start.
  void ReadStatistics(ByteView body) {
    constexpr size_t kHeaderSize = 12;
    if (body.size() < kHeaderSize || Field<uint32_t>(body, 0) >= interfaces_.size()) return;
    uint64_t total = 0;
    ForEachOption(body, kHeaderSize, [&](uint16_t code, ByteView value) {
      if (code == kInterfaceDropsOption || code == kSystemDropsOption) total += CountIn(value);
    });
    Interface& interface = interfaces_[Field<uint32_t>(body, 0)];
    if (total > interface.drops) AddDrops(interface, total - interface.drops);
  }

  // The value of an option that counts packets. All ones stand for "unknown".
  uint64_t CountIn(ByteView value) const {
    const uint64_t count = value.size() == 8 ? Field<uint64_t>(value, 0) : 0;
    return count == UINT64_MAX ? 0 : count;
  }

  void AddDrops(Interface& interface, uint64_t count) {
    interface.drops += count;
    drops_ += count;
  }

  // The body is the size on the wire, and the padded bytes. It belongs to the first interface.
  Result<std::optional<Packet>> ReadSimplePacket(ByteView body) const {
    if (body.size() < 4 || interfaces_.empty()) return Fail("a packet block is damaged");
    const Interface& interface = interfaces_.front();
    const auto wire_size = Field<uint32_t>(body, 0);
    size_t size = std::min<size_t>(wire_size, body.size() - 4);
    if (interface.snap_length != 0) size = std::min<size_t>(size, interface.snap_length);
    return Packet{
        .link_type = interface.link_type, .bytes = body.subspan(4, size), .wire_size = wire_size};
  }

  // The body is five u32s (the interface, the high and low halves of the time, the captured size
  // and the size on the wire), and the bytes. An obsolete block has only a u16 for the interface.
  Result<std::optional<Packet>> ReadTimedPacket(uint32_t type, ByteView body) {
    constexpr size_t kHeaderSize = 20;
    if (body.size() < kHeaderSize || Field<uint32_t>(body, 12) > body.size() - kHeaderSize) {
      return Fail("a packet is longer than its block");
    }
    const size_t index =
        type == kEnhancedPacketBlock ? Field<uint32_t>(body, 0) : Field<uint16_t>(body, 0);
    if (index >= interfaces_.size()) return Fail("a packet names an unknown interface");
    ForEachOption(body, kHeaderSize + Padded(Field<uint32_t>(body, 12)),
                  [&](uint16_t code, ByteView value) {
                    if (code == kDropsBeforePacketOption)
                      AddDrops(interfaces_[index], CountIn(value));
                  });
    const uint64_t ticks = uint64_t{Field<uint32_t>(body, 4)} << 32 | Field<uint32_t>(body, 8);
    return Packet{.time_ns = interfaces_[index].Nanoseconds(ticks),
                  .link_type = interfaces_[index].link_type,
                  .bytes = body.subspan(kHeaderSize, Field<uint32_t>(body, 12)),
                  .wire_size = Field<uint32_t>(body, 16)};
  }

  std::vector<Interface> interfaces_;
};

}  // namespace

bool LooksLikePcapng(ByteView start) {
  return start.size() >= 4 && Load<uint32_t>(start.data()) == kSectionBlock;
}

std::unique_ptr<CaptureFile> OpenPcapng(Input input) {
  return std::make_unique<PcapngFile>(std::move(input));
}

}  // namespace wiretape
