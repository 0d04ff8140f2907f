// The layers below the deframers, against what TShark finds in public captures.

#include <gmock/gmock.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/io/input.h"
#include "core/testing/vectors.h"
#include "recorder/capture/capture_file.h"
#include "recorder/network/network_stack.h"
#include "recorder/network/tcp_stream.h"

namespace wiretape {
namespace {

std::string Digest(const Buffer& bytes) {
  if (bytes.empty()) return "-";
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes.data(), bytes.size(), digest.data());
  return ToHex(ByteView(digest).first(8));
}

struct Direction : TcpStream::Receiver {
  void OnBytes(ByteView more, int64_t /*time_ns*/) override { Append(bytes, more); }
  void OnHole(uint64_t size, int64_t /*time_ns*/) override { missing += size; }

  TcpStream stream;
  Buffer bytes;
  uint64_t missing = 0;
};

// A row of expected.tsv, without the file's name.
std::string Measure(const std::string& path) {
  const auto file = CaptureFile::Open(Input::Open(path).value());
  NetworkStack stack;
  std::map<std::string, Direction> directions;
  std::optional<int64_t> first_time;
  Buffer udp;
  size_t packets = 0, cut = 0, datagrams = 0, segments = 0, segment_bytes = 0;
  while (const std::optional<Packet> packet = file->Next()) {
    ++packets;
    cut += packet->bytes.size() < packet->wire_size ? 1 : 0;
    if (!first_time) first_time = packet->time_ns;
    stack.Add(*packet, [&](const Segment& segment) {
      if (segment.transport == Transport::kUdp) {
        ++datagrams;
        Append(udp, segment.payload);
        return;
      }
      segments += segment.payload.empty() ? 0 : 1;
      segment_bytes += segment.payload.size();
      Direction& direction = directions[segment.from.ToString() + segment.to.ToString()];
      direction.stream.Add(segment, direction);
    });
  }
  EXPECT_EQ(file->damage(), "");

  size_t stream_bytes = 0, missing = 0;
  std::vector<std::string> digests;
  for (auto& [name, direction] : directions) {
    direction.stream.Flush(direction);
    stream_bytes += direction.bytes.size();
    missing += direction.missing;
    if (!direction.bytes.empty()) digests.push_back(Digest(direction.bytes));
  }
  std::ranges::sort(digests);
  return fmt::format("{}\t{}\t{}.{:09}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", packets, cut,
                     *first_time / 1'000'000'000, *first_time % 1'000'000'000, datagrams,
                     udp.size(), Digest(udp), segments, segment_bytes, stream_bytes, missing,
                     digests.empty() ? "-" : Join(digests, ","));
}

TEST(PublicCapturesTest, MatchTShark) {
  const std::optional<std::string> folder = ExternalVector("pcap/");
  if (!folder) GTEST_SKIP() << "WIRETAPE_EXTERNAL_VECTORS is not set";
  std::ifstream table(*folder + "expected.tsv");
  std::string row;
  std::getline(table, row);
  int rows = 0;
  for (; std::getline(table, row); ++rows) {
    const std::string name = row.substr(0, row.find('\t'));
    EXPECT_EQ(name + "\t" + Measure(*folder + name), row);
  }
  EXPECT_EQ(rows, 16);
}

}  // namespace
}  // namespace wiretape
