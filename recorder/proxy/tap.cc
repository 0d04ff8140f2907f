#include "recorder/proxy/tap.h"

#include <algorithm>
#include <chrono>
#include <exception>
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
  // The flows with ids below `first_new_flow` began under a decoder that has failed, which had used
  // the link ids below `first_link`.
  Decoder(const ProtocolList& protocols, const TrafficHints& hints, Spool& spool,
          uint64_t first_new_flow, uint32_t first_link)
      : protocols_(protocols), hints_(hints), spool_(spool), first_new_flow_(first_new_flow) {
    queue_.SkipLinkIds(first_link);
  }

  uint32_t links_opened() const { return queue_.links_opened(); }

  void Take(const QueuedPiece& piece, ByteView bytes) {
    const TappedFlow& tapped = piece.tapped;
    queue_.SetTime(piece.time_ns);
    const auto [flow, added] =
        flows_.try_emplace(tapped.id, protocols_, tapped.transport,
                           Flow(tapped.addresses, hints_, queue_, notes_), budget_);
    FlowReader& reader = flow->second;
    if (added) {
      reader.flow().start_seen = tapped.id >= first_new_flow_;
      for (const int side : {0, 1}) reader.flow().NoteHeard(side);
    }
    for (int side = 0; side < 2; ++side) {
      if (tapped.missing[side] > 0) reader.Receive({.side = side, .missing = tapped.missing[side]});
    }
    if (!piece.ends) reader.Receive({*piece.side, bytes});
    if (tapped.transport == Transport::kTcp && !reader.recognized() && reader.has_skipped())
      notes_.insert("a TCP client speaks no known protocol, and is forwarded but not recorded");
    if (piece.ends) {
      End(reader, piece.side);
      flows_.erase(flow);
    }
    budget_.Enforce();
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
  uint64_t first_new_flow_;
  RecordQueue queue_{protocols_, kLiveNamingPatience};
  MemoryBudget budget_;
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
  std::optional<Decoder> decoder(std::in_place, protocols_, hints_, spool_, 0, 0);
  uint64_t unused_id = 0;
  bool last = false;
  while (!last) {
    const auto next_poll = std::chrono::steady_clock::now() + kPollInterval;
    last = closing_;
    const auto& batch = mailbox_.Take();
    batch.ForEach([&](const QueuedPiece& piece, ByteView /*bytes*/) {
      unused_id = std::max(unused_id, piece.tapped.id + 1);
    });
    // Whatever goes wrong here must not end the program, and with it every player's connection.
    try {
      batch.ForEach([&](const QueuedPiece& piece, ByteView bytes) { decoder->Take(piece, bytes); });
      if (batch.dropped() > 0) decoder->NoteDropped(batch.dropped());
      decoder->Tick();
      if (last) decoder->Finish();
    } catch (const std::exception& error) {
      const uint32_t first_link = decoder->links_opened();
      decoder.emplace(protocols_, hints_, spool_, unused_id, first_link);
      const std::string why = fmt::format("decoding failed, and began afresh: {}", error.what());
      spool_.Add({.time_ns = WallClockNs(), .kind = RecordKind::kGap, .payload = AsBytes(why)});
      spool_.notices().PostUrgent(why);
    }
    if (!last) std::this_thread::sleep_until(next_poll);
  }
}

}  // namespace wiretape
