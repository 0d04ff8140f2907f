// Captured frames in, records out: the one path for capture files and live capture.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/function_ref.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "recorder/flows/conversation.h"
#include "recorder/flows/memory_budget.h"
#include "recorder/network/nat_filter.h"
#include "recorder/network/network_stack.h"

namespace wiretape {

// Sorts frames into flows by their addresses, puts TCP in order, and gives each flow a FlowReader.
// Pop the queue after each frame, and once more after Finish:
//
//   pipeline.Add(packet);
//   while (const Record* record = pipeline.queue().Pop()) Use(*record);
class PacketPipeline {
 public:
  // At this many flows, those that are over or unrecognised are dropped, and then the least
  // recently active are ended. A flow is also ended after 10 minutes of silence.
  static constexpr size_t kMaxFlows = 50'000;

  // `protocols` must outlive it. `patience_ns` is that of the RecordQueue.
  PacketPipeline(const ProtocolList& protocols, TrafficHints hints, int64_t patience_ns);
  ~PacketPipeline();

  // Takes any bytes, and does not keep the view.
  void Add(const Packet& packet);

  // Records that packets of any flow may be missing here.
  void AddLoss(RecordKind kind, std::string_view detail);

  // Ends every flow, so that the queue yields all that it holds. Add nothing afterwards.
  void Finish();

  RecordQueue& queue() { return queue_; }

  // As those of a RecordSource. They are complete after Finish.
  std::vector<std::string> Notes() const;
  std::vector<std::string> Skipped() const;

 private:
  void Route(const Segment& segment);

  // Ends the flows that `is_over` picks, oldest first, so that the output does not depend on the
  // order of the hash map.
  void EndFlows(FunctionRef<bool(const Conversation&)> is_over);
  void End(Conversation& conversation);
  void EndIdleFlows(int64_t now_ns);
  void MakeRoomForAFlow();

  // The flow that the segment belongs to, which it may start.
  Conversation& ConversationOf(const Segment& segment);
  std::unique_ptr<Conversation> StartConversation(const Segment& first);

  const ProtocolList& protocols_;
  TrafficHints hints_;
  NetworkStack stack_;
  NatFilter nat_filter_;
  RecordQueue queue_;
  MemoryBudget budget_;
  std::unordered_map<FlowKey, std::unique_ptr<Conversation>> flows_;
  std::set<std::string> notes_;
  int64_t swept_ns_ = 0;
  uint64_t packets_ = 0;
  uint64_t flows_started_ = 0;
  SkipCounts skipped_flows_;
};

}  // namespace wiretape
