// Properties of the whole path from packets to messages, on the bundled captures.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/io/input.h"
#include "protocols/built_in.h"
#include "recorder/capture/capture_file.h"
#include "recorder/input/test_traffic.h"
#include "recorder/network/network_stack.h"
#include "recorder/network/test_wrappers.h"

namespace wiretape {
namespace {

constexpr int kSeeds = 12;

// So many packets at the end of a flow may not have been acknowledged, or may follow its close.
constexpr size_t kLastPackets = 16;

// A packet of a capture, moved to IPv4 if it was not.
struct Sent {
  Segment header;
  std::string payload;  // In hex.
  bool is_near_the_end = false;

  bool is_tcp() const { return header.transport == Transport::kTcp; }
  uint32_t end() const { return header.sequence + ByteCount(payload); }
  bool GoesWith(const Sent& other) const {
    return header.from == other.header.from && header.to == other.header.to;
  }

  std::string IpPacket() const {
    const std::string from_ip = "0a0000" + BigHex(header.from.ip.back(), 1);
    const std::string to_ip = "0a0000" + BigHex(header.to.ip.back(), 1);
    const TestHost from{from_ip, header.from.port};
    const TestHost to{to_ip, header.to.port};
    if (!is_tcp()) return Ipv4Packet(from, to, 17, UdpDatagram(from, to, payload), header.ip_id);
    const std::string segment =
        fmt::format("{:04x}{:04x}{:08x}{:08x}50{:02x}ffff00000000{}", from.port, to.port,
                    header.sequence, header.acknowledgement, header.flags, payload);
    return Ipv4Packet(from, to, 6, segment, header.ip_id);
  }
};

std::vector<Sent> PacketsOf(const std::string& path) {
  const auto file = CaptureFile::Open(Input::FromBytes(path, FileBytes(path)));
  NetworkStack stack;
  std::vector<Sent> packets;
  while (const std::optional<Packet> packet = file->Next()) {
    stack.Add(*packet, [&](const Segment& segment) {
      packets.push_back({segment, ToHex(segment.payload)});
      packets.back().header.ip_id = packets.size();
    });
  }
  std::map<FlowKey, size_t> later;
  for (auto packet = packets.rbegin(); packet != packets.rend(); ++packet) {
    size_t& count = later[FlowKey::Of(packet->header)];
    packet->is_near_the_end = count < kLastPackets;
    ++count;
  }
  return packets;
}

// TCP segments are cut in two, and runs of equal datagrams are joined as offload joins them.
std::vector<Sent> Resegmented(const std::vector<Sent>& packets, Random& random) {
  constexpr size_t kLargestPayload = 30'000;
  std::vector<Sent> result;
  size_t run_size = 0;
  for (Sent packet : packets) {
    const size_t size = ByteCount(packet.payload);
    const bool is_in_a_run = !packet.is_tcp() && size > 1000 && size == run_size &&
                             packet.GoesWith(result.back()) && packet.payload[0] >= '8' &&
                             ByteCount(result.back().payload) < kLargestPayload;
    run_size = size;
    if (is_in_a_run) {
      result.back().payload += packet.payload;
      continue;
    }
    if (packet.is_tcp() && size > 1 && (size > kLargestPayload || random.OneIn(3))) {
      const size_t first = size > kLargestPayload ? size / 2 : 1 + random.Below(size - 1);
      result.push_back(packet);
      result.back().payload.resize(2 * first);
      result.back().header.flags &= ~Segment::kFin;
      packet.payload.erase(0, 2 * first);
      packet.header.sequence += first;
    }
    result.push_back(packet);
  }
  return result;
}

// Neighbours change places, but not times. Datagrams keep their order within a direction, since a
// receiver drops a sequenced one that is late.
void Reorder(std::vector<Sent>& packets, Random& random) {
  for (size_t i = 1; i < packets.size(); ++i) {
    Sent& first = packets[i - 1];
    Sent& second = packets[i];
    const bool may_swap = first.is_tcp() ? !first.header.has(Segment::kSyn)
                                         : !first.GoesWith(second) && !second.is_near_the_end;
    if (!may_swap || !random.OneIn(3)) continue;
    std::swap(first.header.time_ns, second.header.time_ns);
    std::swap(first, second);
  }
}

// Each packet is repeated now and then, and seen again behind a NAT if `with_nat`.
std::vector<Sent> Duplicated(const std::vector<Sent>& packets, bool with_nat, Random& random) {
  std::vector<Sent> result;
  std::set<FlowKey> begun;
  for (const Sent& packet : packets) {
    result.push_back(packet);
    if (random.OneIn(5)) result.push_back(packet);
    if (!with_nat) continue;
    Sent copy = packet;
    copy.header.from.ip.back() ^= 0x80;
    copy.header.to.ip.back() ^= 0x80;
    const bool is_first = begun.insert(FlowKey::Of(packet.header)).second;
    result.insert(!is_first && random.OneIn(2) ? result.end() - 1 : result.end(), copy);
  }
  return result;
}

Recorded Read(const std::vector<Sent>& packets, const std::vector<Tunnel>& wrappers) {
  Buffer file = BytesOf("4d3cb2a1 02000400 00000000 00000000 00000400 01000000");
  for (const Sent& packet : packets) {
    std::string frame = packet.IpPacket();
    for (const Tunnel& wrapper : wrappers) frame = wrapper.wrap(frame);
    const std::string size = LittleHex(ByteCount(frame), 4);
    Append(file,
           BytesOf(fmt::format("{}{}{}{}{}", LittleHex(packet.header.time_ns / kSecond, 4),
                               LittleHex(packet.header.time_ns % kSecond, 4), size, size, frame)));
  }
  return ReadTraffic(BuiltInProtocols(), {file}, {.keys = CorpusKeys()});
}

Recorded Read(const std::vector<Sent>& packets) {
  return Read(packets, {AllLinkHeaders().front()});
}

// The messages of each direction of each link, with those that are sequenced only if `all`.
std::map<std::string, std::vector<std::string>> MessagesIn(const Recorded& recorded, bool all) {
  std::map<std::string, std::vector<std::string>> streams;
  for (const OwnedRecord& owned : recorded.records) {
    const Record record = owned.view();
    if (!record.is_message() || (!all && record.delivery != Delivery::kReliable)) continue;
    streams[fmt::format("{} > {} {}", record.from().address, record.to().address,
                        Name(record.delivery))]
        .push_back(fmt::format("{} {}", Name(record.phase), AsText(record.payload)));
  }
  return streams;
}

bool HasLoss(const Recorded& recorded) {
  return std::ranges::any_of(recorded.records,
                             [](const OwnedRecord& record) { return IsLoss(record.view().kind); });
}

class BundledCaptureTest : public testing::TestWithParam<std::string> {
 protected:
  const std::vector<Sent> packets_ = PacketsOf("corpora/" + GetParam());
  const Recorded original_ = Read(packets_);
};

INSTANTIATE_TEST_SUITE_P(
    All, BundledCaptureTest,
    testing::Values("bedrock/captures/2193-deflate-encrypted.pcap",
                    "bedrock/captures/2193-snappy-plain-lossy.pcap",
                    "bedrock/captures/685-stored-encrypted.pcap", "beta/captures/betrock-lo.pcap",
                    "java/captures/scripted-1.20.1-encrypted.pcap",
                    "java/captures/scripted-1.21.4-ipv6.pcapng",
                    "java/captures/scripted-26.1-any.pcap", "java/captures/squid-1.20.1-sll.pcap",
                    "java/captures/squid-1.8.8-lo.pcap", "nebula/captures/litenetlib-clean.pcap",
                    "nebula/captures/litenetlib-lossy.pcap"));

TEST_P(BundledCaptureTest, WrappedDuplicatedSplitAndReorderedItGivesTheSameMessages) {
  ASSERT_GT(original_.Messages().size(), 50);
  ASSERT_FALSE(HasLoss(original_));
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Random random(seed);
    std::vector<Sent> packets = Resegmented(packets_, random);
    Reorder(packets, random);
    std::vector<Tunnel> wrappers = {AllTunnels()[seed % AllTunnels().size()]};
    if (random.OneIn(2)) wrappers.push_back(AllTunnels()[random.Below(AllTunnels().size())]);
    wrappers.push_back(AllLinkHeaders()[random.Below(AllLinkHeaders().size())]);
    const Recorded recorded = Read(Duplicated(packets, seed % 2 == 1, random), wrappers);
    EXPECT_TRUE(MessagesIn(recorded, true) == MessagesIn(original_, true)) << "seed " << seed;
    EXPECT_FALSE(HasLoss(recorded)) << "seed " << seed;
  }
}

// A pass needs a message, and no loss. Deleting what was sent twice, or was not reliable, may leave
// the reliable messages as they were, and then a pass is right.
TEST_P(BundledCaptureTest, WithoutSomeAcknowledgedDataItNeverPasses) {
  int losses = 0;
  for (uint64_t seed = 0; seed < uint64_t{3} * kSeeds; ++seed) {
    Random random(seed);
    size_t place = seed < kSeeds ? seed : random.Below(packets_.size());
    while (place < packets_.size() && packets_[place].payload.empty()) ++place;
    if (place == packets_.size() || packets_[place].is_near_the_end) continue;

    // Every third time all that follows in that direction goes too, so only acknowledgements can
    // tell.
    std::vector<Sent> packets;
    for (size_t i = 0; i < packets_.size(); ++i) {
      const bool is_in_lost_tail =
          seed % 3 == 0 && i > place && packets_[i].GoesWith(packets_[place]);
      if (i != place && !is_in_lost_tail) packets.push_back(packets_[i]);
    }
    const Recorded recorded = Read(packets);
    if (MessagesIn(recorded, false) == MessagesIn(original_, false)) continue;
    ++losses;
    EXPECT_TRUE(HasLoss(recorded) || recorded.Messages().empty())
        << "packet " << place << ", seed " << seed;
  }
  EXPECT_GT(losses, 5);
}

TEST_P(BundledCaptureTest, OneDirectionAloneIsAGapAndNobodysFault) {
  for (const bool upwards : {true, false}) {
    std::vector<Sent> packets = packets_;
    std::erase_if(packets,
                  [&](const Sent& sent) { return (sent.header.from < sent.header.to) == upwards; });
    const Recorded recorded = Read(packets);
    std::vector<std::string> all = recorded.Lines();
    all.insert(all.end(), recorded.notes.begin(), recorded.notes.end());
    EXPECT_THAT(all, testing::Contains(testing::HasSubstr("direction is missing")));
    EXPECT_THAT(recorded.Events(), testing::Not(testing::Contains("invalid")));
  }
}

}  // namespace
}  // namespace wiretape
