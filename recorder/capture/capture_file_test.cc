// The files are written by hand from the IETF's drafts on pcap and pcapng.

#include "recorder/capture/capture_file.h"

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "core/io/input.h"
#include "recorder/network/test_packets.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// Each packet as "TIME LINK_TYPE BYTES/WIRE_SIZE", and then any damage.
std::vector<std::string> Read(const std::string& hex) {
  const auto file = CaptureFile::Open(Input::FromBytes("capture", BytesOf(hex)));
  std::vector<std::string> lines;
  while (const std::optional<Packet> packet = file->Next()) {
    lines.push_back(fmt::format("{} {} {}/{}", packet->time_ns.value_or(-1), packet->link_type,
                                ToHex(packet->bytes), packet->wire_size));
  }
  if (!file->damage().empty()) lines.push_back(file->damage());
  return lines;
}

// Every test runs in both byte orders. The parameter is true for big-endian.
class CaptureFileTest : public testing::TestWithParam<bool> {
 protected:
  static std::string Number(uint64_t value, int size) {
    return GetParam() ? BigHex(value, size) : LittleHex(value, size);
  }

  static std::string Words(std::initializer_list<uint64_t> values) {
    std::string hex;
    for (const uint64_t value : values) hex += Number(value, 4);
    return hex;
  }

  static std::string PcapHeader(uint32_t magic = 0xa1b2c3d4) {
    return Number(magic, 4) + Number(2, 2) + Number(4, 2) + Words({0, 0, 65535, 1});
  }

  static std::string Block(uint32_t type, const std::string& body) {
    const std::string size = Number(12 + ByteCount(body), 4);
    return Number(type, 4) + size + body + size;
  }

  static std::string Section() {
    return Block(0x0a0d0d0a, Number(0x1a2b3c4d, 4) + Number(1, 2) + "0000 ffffffffffffffff");
  }

  static std::string Interface(uint16_t link_type, const std::string& options = "",
                               uint32_t snap_length = 0) {
    return Block(1, Number(link_type, 2) + "0000" + Number(snap_length, 4) + options);
  }

  static std::string Resolution(const std::string& hex) {
    return Number(9, 2) + Number(1, 2) + hex + "000000";
  }

  static std::string EnhancedPacket(uint32_t interface, uint64_t ticks) {
    return Block(6, Words({interface, ticks >> 32, ticks, 2, 9}) + "aabb0000");
  }
};

INSTANTIATE_TEST_SUITE_P(BothByteOrders, CaptureFileTest, testing::Bool());

TEST_P(CaptureFileTest, IsKnownByItsFirstFourBytes) {
  EXPECT_TRUE(LooksLikeCapture(BytesOf(Number(0xa1b2c3d4, 4))));
  EXPECT_TRUE(LooksLikeCapture(BytesOf("0a0d0d0a")));
  EXPECT_FALSE(LooksLikeCapture(BytesOf("0a0d0d")));
  EXPECT_FALSE(LooksLikeCapture(AsBytes("{\"a\"")));
}

TEST_P(CaptureFileTest, APcapsMagicGivesItsUnitOfTimeAndItsHeaders) {
  const std::string header = Words({3, 5, 2, 9});
  EXPECT_THAT(Read(PcapHeader() + header + "aabb"), ElementsAre("3000005000 1 aabb/9"));
  EXPECT_THAT(Read(PcapHeader(0xa1b23c4d) + header + "aabb"), ElementsAre("3000000005 1 aabb/9"));
  EXPECT_THAT(Read(PcapHeader(0xa1b2cd34) + header + ZeroHex(8) + "aabb"),
              ElementsAre("3000005000 1 aabb/9"));
}

TEST_P(CaptureFileTest, ADamagedPcapGivesWhatPrecedesTheFault) {
  const std::string start = PcapHeader() + Words({0, 0, 1, 1}) + "aa";
  EXPECT_THAT(Read(start + Words({0, 0, 2, 2}) + "bb"),
              ElementsAre("0 1 aa/1", StartsWith("byte 41: the capture is cut short")));
  EXPECT_THAT(Read(start + Words({0, 0, 16 * kMiB, 2})),
              ElementsAre("0 1 aa/1", HasSubstr("over the limit of 16 MiB")));
  EXPECT_THAT(Read(start.substr(0, 20)), ElementsAre(StartsWith("byte 0: ")));
  EXPECT_THAT(Read(PcapHeader()), IsEmpty());
}

TEST_P(CaptureFileTest, EachInterfaceHasItsOwnLinkTypeAndClock) {
  const std::string ten_seconds_on = Number(14, 2) + Number(8, 2) + Number(10, 8);
  EXPECT_THAT(
      Read(Section() + Interface(1) + Interface(101, Resolution("09") + ten_seconds_on) +
           Interface(113, Resolution("81")) + EnhancedPacket(0, uint64_t{1} << 32) +
           EnhancedPacket(1, 7) + EnhancedPacket(2, 3)),
      ElementsAre("4294967296000 1 aabb/9", "10000000007 101 aabb/9", "1500000000 113 aabb/9"));
}

TEST_P(CaptureFileTest, SimpleAndObsoleteBlocksHoldPacketsAndUnknownOnesAreSkipped) {
  const std::string simple = Block(3, Words({9}) + "aabbcc00");
  const std::string obsolete =
      Block(2, Number(0, 2) + Number(5, 2) + Words({0, 4, 1, 1}) + "dd000000");
  EXPECT_THAT(Read(Section() + Interface(1, "", 3) + simple + Block(99, ZeroHex(8)) + obsolete),
              ElementsAre("-1 1 aabbcc/9", "4000 1 dd/1"));
}

TEST_P(CaptureFileTest, ANewSectionForgetsTheInterfaces) {
  EXPECT_THAT(Read(Section() + Interface(1) + Section() + EnhancedPacket(0, 0)),
              ElementsAre(HasSubstr("names an unknown interface")));
}

TEST_P(CaptureFileTest, ADamagedBlockSaysWhatIsWrongWithIt) {
  const std::string start = Section() + Interface(1);
  EXPECT_THAT(Read(start + Words({6, 13, 0})),
              ElementsAre(StartsWith("byte 48: a block's length is impossible")));
  EXPECT_THAT(Read(start + Words({6, 12, 16})), ElementsAre(HasSubstr("two lengths differ")));
  EXPECT_THAT(Read(start + Block(6, Words({0, 0, 0, 1, 1}))),
              ElementsAre(HasSubstr("longer than its block")));
  EXPECT_THAT(Read(start + Block(1, "")), ElementsAre(HasSubstr("interface block is damaged")));
  EXPECT_THAT(Read(start + Block(3, "")), ElementsAre(HasSubstr("packet block is damaged")));
  EXPECT_THAT(Read(Block(0x0a0d0d0a, ZeroHex(16))),
              ElementsAre(HasSubstr("section header is damaged")));
}

TEST_P(CaptureFileTest, StatedDropsAreCountedOnce) {
  const auto count = [](int code, uint64_t value) {
    return Number(code, 2) + Number(8, 2) + Number(value, 8);
  };
  const std::string after_two = Block(6, Words({0, 0, 1, 2, 2}) + "aabb0000" + count(4, 2));
  const std::string statistics =
      Block(5, Words({0, 0, 0}) + count(4, 99) + count(5, 30) + count(7, 4));
  const std::string hex = Section() + Interface(1) + after_two + statistics + statistics;
  const auto file = CaptureFile::Open(Input::FromBytes("capture", BytesOf(hex)));
  EXPECT_TRUE(file->Next());
  EXPECT_EQ(file->TakeDrops(), 2);
  EXPECT_FALSE(file->Next());
  EXPECT_EQ(file->TakeDrops(), 32);
}

}  // namespace
}  // namespace wiretape
