// Captured frames in, records out: the one path for capture files and live capture.
#pragma once

#include <memory>
#include <unordered_map>

#include "core/base/function_ref.h"
#include "core/protocol/protocol_list.h"
#include "recorder/flows/flow_reader.h"
#include "recorder/network/network_stack.h"

namespace wiretape {

class PacketPipeline {
 public:
  static constexpr size_t kMaxFlows = 50'000;

  PacketPipeline(const ProtocolList& protocols, TrafficHints hints, int64_t patience_ns);
  ~PacketPipeline();

  void Add(const Packet& packet);

  // Records that packets of any flow may be missing here.
  void AddLoss(RecordKind kind, std::string_view detail);

  void Finish();

  RecordQueue& queue() { return queue_; }

  // What was skipped, and why. Complete after Finish.
  std::vector<std::string> Notes() const;

 private:
  class Conversation;

  struct Key {
    Address low;
    Address high;
    uint16_t transport;  // As wide as a port, so that the struct has no padding to hash.

    bool operator==(const Key&) const = default;
  };

  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  // Ends the flows that `is_over` picks, oldest first.
  void EndFlows(FunctionRef<bool(const Conversation&)> is_over);
  void End(Conversation& conversation);

  const ProtocolList& protocols_;
  TrafficHints hints_;
  NetworkStack stack_;
  RecordQueue queue_;
  std::unordered_map<Key, std::unique_ptr<Conversation>, KeyHash> flows_;
  std::set<std::string> notes_;
  int64_t swept_ns_ = 0;
  uint64_t packets_ = 0;
  uint64_t skipped_datagrams_ = 0;
  uint64_t skipped_streams_ = 0;
  uint64_t skipped_streams_without_start_ = 0;
};

}  // namespace wiretape
