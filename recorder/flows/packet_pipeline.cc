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
#include "core/base/text.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

// Every supported protocol sends keep-alives far more often than this.
constexpr int64_t kIdleLimit = 600 * kSecond;
constexpr int64_t kSweepInterval = 60 * kSecond;

}  // namespace

PacketPipeline::PacketPipeline(const ProtocolList& protocols, TrafficHints hints,
                               int64_t patience_ns)
    : protocols_(protocols), hints_(std::move(hints)), queue_(protocols, patience_ns) {}

PacketPipeline::~PacketPipeline() = default;

void PacketPipeline::Add(const Packet& packet) {
  ++packets_;
  stack_.Add(packet, [&](const Segment& segment) {
    nat_filter_.Add(segment, [&](const Segment& original) { Route(original); });
    queue_.SetTime(segment.time_ns);
    budget_.Enforce();
  });
}

void PacketPipeline::Route(const Segment& segment) {
  queue_.SetTime(segment.time_ns);
  if (Elapsed(swept_ns_, segment.time_ns) > kSweepInterval) EndIdleFlows(segment.time_ns);
  if (flows_.size() >= kMaxFlows) MakeRoomForAFlow();

  Conversation& conversation = ConversationOf(segment);
  conversation.last_packet = packets_;
  conversation.Add(segment);
}

void PacketPipeline::EndIdleFlows(int64_t now_ns) {
  // Idleness is judged at the time of the sweep before, so that one jump of the clock ends nothing.
  EndFlows([&](const Conversation& flow) {
    return Elapsed(flow.last_seen_ns(), swept_ns_) > kIdleLimit;
  });
  swept_ns_ = now_ns;
}

void PacketPipeline::MakeRoomForAFlow() {
  EndFlows(
      [](const Conversation& flow) { return flow.has_ended() || !flow.reader().recognized(); });
  if (flows_.size() <= kMaxFlows / 2) return;
  // The last N packets belong to at most N flows, so this frees about half of the table.
  EndFlows([&](const Conversation& flow) { return packets_ - flow.last_packet > kMaxFlows / 2; });
}

Conversation& PacketPipeline::ConversationOf(const Segment& segment) {
  std::unique_ptr<Conversation>& conversation = flows_[FlowKey::Of(segment)];
  if (conversation == nullptr) {
    conversation = StartConversation(segment);
  } else if (conversation->IsSupersededBy(segment)) {
    const std::optional<OwnedSegment> syn = conversation->SynOfSuccessor();
    End(*conversation);
    conversation = StartConversation(syn ? syn->view() : segment);
    if (syn) conversation->Add(syn->view());
  }
  return *conversation;
}

std::unique_ptr<Conversation> PacketPipeline::StartConversation(const Segment& first) {
  // Side 0 is the one that opened the connection, even if only the answer to its SYN was captured.
  const bool syn = first.has(Segment::kSyn);
  std::array<Address, 2> addresses = {first.from, first.to};
  if (syn && first.has(Segment::kAck)) std::swap(addresses[0], addresses[1]);
  Flow flow(addresses, hints_, queue_, notes_);
  flow.start_seen = syn;
  auto conversation =
      std::make_unique<Conversation>(protocols_, first.transport, std::move(flow), budget_);
  ++flows_started_;
  conversation->number = flows_started_;
  return conversation;
}

void PacketPipeline::AddLoss(RecordKind kind, std::string_view detail) {
  queue_.Push(nullptr, {.kind = kind, .payload = AsBytes(detail)});
}

void PacketPipeline::End(Conversation& conversation) {
  conversation.End();
  conversation.reader().Conclude();
  conversation.reader().CountSkipped(skipped_flows_);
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
  std::ranges::sort(over, {}, &Conversation::number);
  for (const auto& conversation : over) End(*conversation);
}

void PacketPipeline::Finish() {
  nat_filter_.Flush([&](const Segment& original) { Route(original); });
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
  if (nat_filter_.copies() > 0) {
    notes.push_back(fmt::format("left out {} that another flow has too, as before and after NAT",
                                Count(nat_filter_.copies(), "packet")));
  }
  notes.insert(notes.end(), notes_.begin(), notes_.end());
  std::ranges::copy(queue_.servers().notes(), std::back_inserter(notes));
  return notes;
}

std::vector<std::string> PacketPipeline::Skipped() const {
  std::vector<std::string> skipped = stack_.Skipped();
  std::ranges::move(skipped_flows_.Phrases(), std::back_inserter(skipped));
  return skipped;
}

}  // namespace wiretape
