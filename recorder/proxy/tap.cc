#include "recorder/proxy/tap.h"

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/record/record.h"
#include "recorder/flows/flow_reader.h"
#include "recorder/live/clock.h"

namespace wiretape {

// The tap thread's part.
class Tap::Decoder {
 public:
  Decoder(const ProtocolList& protocols, const TrafficHints& hints, Spool& spool)
      : protocols_(protocols), hints_(hints), spool_(spool) {}

  void Take(const QueuedPiece& piece, ByteView bytes) {
    const TappedFlow& tapped = piece.tapped;
    queue_.SetTime(piece.time_ns);
    const auto [flow, added] =
        flows_.try_emplace(tapped.id, protocols_, tapped.transport,
                           Flow(tapped.addresses, hints_, queue_, notes_), skipped_bytes_kept_);
    FlowReader& reader = flow->second;
    if (added) reader.flow().start_seen = true;
    for (int side = 0; side < 2; ++side) {
      if (tapped.missing[side] > 0) reader.Receive({.side = side, .missing = tapped.missing[side]});
    }
    if (!piece.ends) reader.Receive({*piece.side, bytes});
    if (tapped.transport == Transport::kTcp && !reader.recognized() && reader.skipped() > 0)
      notes_.insert("a TCP client speaks no known protocol, and is forwarded but not recorded");
    if (piece.ends) {
      End(reader, piece.side);
      flows_.erase(flow);
    }
    Drain();
  }

  void NoteDropped(uint64_t pieces) {
    const std::string text = "decoding fell behind forwarding by " + Count(pieces, "packet");
    queue_.Push(nullptr, {.kind = RecordKind::kGap, .payload = AsBytes(text)});
    spool_.CountDropped(pieces);
  }

  void Tick() {
    queue_.SetTime(WallClockNs());
    Drain();
    for (const std::string& note : std::exchange(notes_, {})) spool_.notices().Post(note);
  }

  void Finish() {
    for (auto& [id, reader] : flows_) End(reader, std::nullopt);
    queue_.Close();
    Tick();
    if (unrecognized_flows_ == 0) return;
    spool_.notices().Post(fmt::format("{} showed no {} traffic, and so left no record",
                                      Count(unrecognized_flows_, "client"),
                                      hints_.protocol.empty() ? "game" : hints_.protocol));
  }

 private:
  void End(FlowReader& reader, std::optional<int> closed_by) {
    if (!reader.recognized()) ++unrecognized_flows_;
    reader.Finish(closed_by);
    reader.Conclude();
  }

  void Drain() {
    while (const Record* record = queue_.Pop()) spool_.Add(*record);
  }

  const ProtocolList& protocols_;
  const TrafficHints& hints_;
  Spool& spool_;
  RecordQueue queue_{protocols_, kLiveNamingPatience};
  size_t skipped_bytes_kept_ = 0;
  std::set<std::string> notes_;
  std::map<uint64_t, FlowReader> flows_;
  uint64_t unrecognized_flows_ = 0;
};

Tap::Tap(const ProtocolList& protocols, TrafficHints hints, Spool& spool)
    : protocols_(protocols), hints_(std::move(hints)), spool_(spool), thread_(&Tap::Run, this) {}

Tap::~Tap() {
  closing_ = true;
  thread_.join();
}

void Tap::Copy(TappedFlow& tapped, int side, ByteView bytes) {
  QueuedPiece piece{.tapped = tapped, .time_ns = WallClockNs(), .side = side, .ends = false};
  if (tapped.id == 0) piece.tapped.id = ++last_id_;
  const bool posted = mailbox_.Post(piece, bytes);
  if (posted) {
    tapped.id = piece.tapped.id;
    tapped.missing = {};
  } else if (tapped.transport == Transport::kTcp) {
    tapped.missing[side] += bytes.size();
  }
}

void Tap::End(const TappedFlow& tapped, std::optional<int> closed_by) {
  // Ends may exceed the mailbox's limit: there is at most one for each flow already posted.
  if (tapped.id == 0) return;
  mailbox_.PostBeyondLimits(
      {.tapped = tapped, .time_ns = WallClockNs(), .side = closed_by, .ends = true});
}

void Tap::Run() {
  Decoder decoder(protocols_, hints_, spool_);
  bool last = false;
  while (!last) {
    const auto next_poll = std::chrono::steady_clock::now() + kPollInterval;
    last = closing_;
    const auto& batch = mailbox_.Take();
    batch.ForEach([&](const QueuedPiece& piece, ByteView bytes) { decoder.Take(piece, bytes); });
    if (batch.dropped() > 0) decoder.NoteDropped(batch.dropped());
    decoder.Tick();
    if (!last) std::this_thread::sleep_until(next_poll);
  }
  decoder.Finish();
}

}  // namespace wiretape
