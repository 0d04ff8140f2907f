#include "recorder/flows/packet_pipeline.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/record/record.h"
#include "recorder/network/tcp_stream.h"

namespace wiretape {
namespace {

// Every supported protocol sends keep-alives far more often than this.
constexpr int64_t kIdleLimit = 600 * kSecond;
constexpr int64_t kSweepInterval = 60 * kSecond;

}  // namespace

// A flow, with the TCP state in front of it.
class PacketPipeline::Conversation final : TcpStream::Receiver {
 public:
  Conversation(const ProtocolList& protocols, Transport transport, Flow flow, uint64_t first_packet,
               size_t& skipped_bytes_kept)
      : reader(protocols, transport, std::move(flow), skipped_bytes_kept),
        opened_at(first_packet),
        is_stream(transport == Transport::kTcp) {}

  // Whether the segment opens a new TCP connection between the same ports.
  bool IsSupersededBy(const Segment& segment) {
    return (segment.flags & (Segment::kSyn | Segment::kAck)) == Segment::kSyn &&
           (ended || streams_[SideOf(segment)].IsNewConnection(segment.sequence));
  }

  void Add(const Segment& segment) {
    last_seen_ns = segment.time_ns;
    side_ = SideOf(segment);
    if (!is_stream) {
      reader.Receive({.side = side_, .bytes = segment.payload, .missing = segment.uncaptured});
      return;
    }
    if (ended) return;
    streams_[side_].Add(segment, *this);
    const bool reset = (segment.flags & Segment::kReset) != 0;
    if (!closed_by_ && (reset || streams_[side_].finished())) closed_by_ = side_;
    if (reset || (streams_[0].finished() && streams_[1].finished())) End();
  }

  void End() {
    if (ended) return;
    ended = true;
    for (const int side : {0, 1}) {
      side_ = side;
      streams_[side].Flush(*this);
    }
    reader.Finish(closed_by_);
  }

  FlowReader reader;
  uint64_t opened_at;  // This and last_packet count the pipeline's packets.
  uint64_t last_packet = 0;
  int64_t last_seen_ns = 0;
  bool is_stream;
  bool ended = false;

 private:
  int SideOf(const Segment& segment) { return segment.from == reader.flow().address(0) ? 0 : 1; }
  void OnBytes(ByteView bytes) override { reader.Receive({.side = side_, .bytes = bytes}); }
  void OnHole(uint64_t size) override { reader.Receive({.side = side_, .missing = size}); }

  std::array<TcpStream, 2> streams_;
  int side_ = 0;  // Whose stream is calling OnBytes and OnHole.
  std::optional<int> closed_by_;
};

size_t PacketPipeline::KeyHash::operator()(const Key& key) const {
  static_assert(std::has_unique_object_representations_v<Key>);
  return Hash({reinterpret_cast<const uint8_t*>(&key), sizeof key});
}

PacketPipeline::PacketPipeline(const ProtocolList& protocols, TrafficHints hints,
                               int64_t patience_ns)
    : protocols_(protocols), hints_(std::move(hints)), queue_(protocols, patience_ns) {}

PacketPipeline::~PacketPipeline() = default;

void PacketPipeline::Add(const Packet& packet) {
  ++packets_;
  const std::optional<Segment> segment = stack_.Add(packet);
  if (!segment) return;
  queue_.SetTime(segment->time_ns);
  if (Elapsed(swept_ns_, segment->time_ns) > kSweepInterval) EndIdleFlows(segment->time_ns);
  if (flows_.size() >= kMaxFlows) MakeRoomForAFlow();

  Conversation& conversation = ConversationOf(*segment);
  conversation.last_packet = packets_;
  conversation.Add(*segment);
}

void PacketPipeline::EndIdleFlows(int64_t now_ns) {
  // Idleness is judged at the time of the sweep before, so that one jump of the clock ends nothing.
  EndFlows(
      [&](const Conversation& flow) { return Elapsed(flow.last_seen_ns, swept_ns_) > kIdleLimit; });
  swept_ns_ = now_ns;
}

void PacketPipeline::MakeRoomForAFlow() {
  EndFlows([](const Conversation& flow) { return flow.ended || !flow.reader.recognized(); });
  if (flows_.size() <= kMaxFlows / 2) return;
  // The last N packets belong to at most N flows, so this frees about half of the table.
  EndFlows([&](const Conversation& flow) { return packets_ - flow.last_packet > kMaxFlows / 2; });
}

PacketPipeline::Conversation& PacketPipeline::ConversationOf(const Segment& segment) {
  const auto [low, high] = std::minmax(segment.from, segment.to);
  std::unique_ptr<Conversation>& conversation =
      flows_[{low, high, static_cast<uint16_t>(segment.transport)}];
  if (conversation != nullptr) {
    if (!conversation->IsSupersededBy(segment)) return *conversation;
    End(*conversation);
  }
  // Side 0 is the one that opened the connection, even if only the answer to its SYN was captured.
  const bool syn = (segment.flags & Segment::kSyn) != 0;
  std::array<Address, 2> addresses = {segment.from, segment.to};
  if (syn && (segment.flags & Segment::kAck) != 0) std::swap(addresses[0], addresses[1]);
  Flow flow(addresses, hints_, queue_, notes_);
  flow.start_seen = syn;
  conversation = std::make_unique<Conversation>(protocols_, segment.transport, std::move(flow),
                                                packets_, skipped_bytes_kept_);
  return *conversation;
}

void PacketPipeline::AddLoss(RecordKind kind, std::string_view detail) {
  queue_.Push(nullptr, {.kind = kind, .payload = AsBytes(detail)});
}

void PacketPipeline::End(Conversation& conversation) {
  conversation.End();
  conversation.reader.Conclude();
  const uint64_t skipped = conversation.reader.skipped();
  if (skipped == 0) return;
  if (!conversation.is_stream) {
    skipped_datagrams_ += skipped;
  } else if (conversation.reader.flow().start_seen) {
    ++skipped_streams_;
  } else {
    ++skipped_streams_without_start_;
  }
}

void PacketPipeline::EndFlows(FunctionRef<bool(const Conversation&)> is_over) {
  std::vector<std::unique_ptr<Conversation>> over;
  for (auto flow = flows_.begin(); flow != flows_.end();) {
    if (is_over(*flow->second)) {
      over.push_back(std::move(flow->second));
      flow = flows_.erase(flow);
    } else {
      ++flow;
    }
  }
  std::ranges::sort(over, {}, &Conversation::opened_at);
  for (const auto& conversation : over) End(*conversation);
}

void PacketPipeline::Finish() {
  EndFlows([](const Conversation& /*flow*/) { return true; });
  queue_.Close();
}

std::vector<std::string> PacketPipeline::Notes() const {
  std::vector<std::string> notes;
  if (queue_.links_opened() == 0) {
    notes.push_back(fmt::format("found no {} traffic in {}",
                                hints_.protocol.empty() ? "game" : hints_.protocol,
                                Count(packets_, "packet")));
  }
  for (const std::string& what : Skipped()) notes.push_back("skipped " + what);
  notes.insert(notes.end(), notes_.begin(), notes_.end());
  std::ranges::copy(queue_.servers().notes(), std::back_inserter(notes));
  return notes;
}

std::vector<std::string> PacketPipeline::Skipped() const {
  std::vector<std::string> skipped = stack_.Skipped();
  const auto add = [&](uint64_t count, std::string_view noun, std::string_view which) {
    if (count > 0) skipped.push_back(fmt::format("{} {}", Count(count, noun), which));
  };
  add(skipped_datagrams_, "UDP datagram", "of unrelated traffic");
  add(skipped_streams_, "TCP connection", "of unrelated traffic");
  add(skipped_streams_without_start_, "TCP connection",
      "begun before the capture; to read one as a game's, pass --protocol, --protocol-version and "
      "--server-port");
  return skipped;
}

}  // namespace wiretape
