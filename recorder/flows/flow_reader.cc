#include "recorder/flows/flow_reader.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "recorder/flows/recorder.h"

namespace wiretape {
namespace {

constexpr size_t kMaxHeldPieces = 64;
constexpr size_t kMaxHeldBytes = 256 * kKiB;

}  // namespace

void FlowReader::Receive(const Piece& piece) {
  if (deframer_ != nullptr) {
    deframer_->Receive(piece);
    return;
  }
  Judge(piece);
  if (deframer_ == nullptr) ReadAsItsNeighbours(/*is_last_chance=*/false);
}

void FlowReader::Judge(const Piece& piece) {
  if (final_answer_ && !skipped_.is_keeping()) {
    skipped_.Count(final_answer_ == Recognition::kQuery ? 0 : piece.bytes.size() + piece.missing);
    return;
  }
  held_.push_back({piece.side, ToBuffer(piece.bytes), piece.missing, flow_.now_ns()});
  held_bytes_ += piece.bytes.size();
  const Recognition answer = final_answer_ ? *final_answer_ : Recognize();
  const bool can_wait =
      !final_answer_ && held_.size() < kMaxHeldPieces && held_bytes_ < kMaxHeldBytes;
  if (answer == Recognition::kYes || (answer == Recognition::kMaybe && can_wait)) return;

  const bool is_stream = transport_ == Transport::kTcp;
  // Knowing the server cannot help with a stream whose start was seen, and was not the game's.
  if (is_stream && flow_.start_seen) skipped_.StopKeeping();
  if (is_stream || answer == Recognition::kNever) final_answer_ = answer;

  // The last datagram may be a fresh start that the ones before it hid.
  const bool tries_again = !final_answer_ && answer == Recognition::kNo && held_.size() > 1;
  if (tries_again) held_.pop_back();
  // Datagrams that a protocol has found plausible all along are its pings and acknowledgements.
  const bool is_chatter =
      answer == Recognition::kQuery || (!is_stream && answer == Recognition::kMaybe);
  SkipHeld(/*may_hold_messages=*/!is_chatter);
  if (tries_again) Judge(piece);
}

Recognition FlowReader::Recognize() {
  std::vector<Piece> pieces;
  pieces.reserve(held_.size());
  for (const HeldPiece& held : held_) pieces.push_back({held.side, held.bytes, held.missing});

  Recognition best = Recognition::kNo;
  const std::string_view wanted = flow_.expected_protocol();
  for (const Protocol& protocol : protocols_) {
    if (!wanted.empty() && wanted != protocol.name()) continue;
    const std::optional<Framing>& framing = RecorderOf(&protocol).framing;
    if (!framing || framing->transport != transport_) continue;
    best = std::max(best, framing->recognize(pieces, flow_));
    if (best != Recognition::kYes) continue;

    deframer_ = framing->make_deframer(flow_);
    for (size_t i = 0; i < pieces.size(); ++i) {
      flow_.queue().SetTime(held_[i].time_ns);
      deframer_->Receive(pieces[i]);
    }
    held_ = {};
    skipped_.StopKeeping();
    break;
  }
  return best;
}

void FlowReader::SkipHeld(bool may_hold_messages) {
  for (HeldPiece& piece : held_) skipped_.Add(std::move(piece), may_hold_messages);
  held_.clear();
  held_bytes_ = 0;
}

std::optional<FlowReader::ServerSide> FlowReader::FindServer() {
  const KnownServers& servers = flow_.queue().servers();
  for (const int side : {1, 0}) {
    const KnownServers::Server* server = servers.At(transport_, flow_.address(side).ToString());
    if (server != nullptr) return ServerSide{side, server};
  }
  // A stream whose start was seen has shown for itself that it is not the game's.
  if (transport_ != Transport::kTcp || flow_.start_seen) return std::nullopt;
  for (const int side : {1, 0}) {
    const KnownServers::Server* server = servers.OnPortOf(flow_.address(side).ToString());
    if (server != nullptr) return ServerSide{side, server};
  }
  return std::nullopt;
}

void FlowReader::ReadAsItsNeighbours(bool is_last_chance) {
  RecordQueue& queue = flow_.queue();
  const bool has_news = queue.servers().revision() != servers_revision_;
  if (knows_its_server_ || flow_.start_seen || !(has_news || is_last_chance)) return;
  servers_revision_ = queue.servers().revision();
  const std::optional<ServerSide> found = FindServer();
  // The version follows the handshake closely, and framing may depend on it.
  if (!found || (found->server->versions.empty() && !is_last_chance)) return;
  knows_its_server_ = true;
  flow_.ExpectServer(found->side, *found->server);

  std::vector<HeldPiece> pieces = skipped_.TakeBack();
  std::ranges::move(held_, std::back_inserter(pieces));
  held_.clear();
  held_bytes_ = 0;
  final_answer_.reset();
  const int64_t now_ns = queue.now_ns();
  for (const HeldPiece& piece : pieces) {
    queue.SetTime(piece.time_ns);
    Receive({piece.side, piece.bytes, piece.missing});
  }
  queue.SetTime(now_ns);
}

void FlowReader::Finish(std::optional<int> closed_by) {
  closed_by_ = closed_by;
  if (deframer_ != nullptr) deframer_->Finish(closed_by);
}

void FlowReader::Conclude() {
  if (deframer_ == nullptr) {
    ReadAsItsNeighbours(/*is_last_chance=*/true);
    Finish(closed_by_);
  }
  // What is still held is a handshake that was never completed, or pings.
  SkipHeld(/*may_hold_messages=*/false);
  const uint64_t unread = skipped_.unread_bytes();
  // A RakNet server tests its socket by sending itself a few bytes.
  const bool has_two_ends = flow_.address(0) != flow_.address(1);
  if (unread == 0 || !has_two_ends) return;
  if (const std::optional<ServerSide> found = FindServer()) {
    const std::string_view protocol = found->server->protocol->name();
    flow_.EmitUnreadLink(protocol,
                         fmt::format("{} of a connection to a {} server could not be read",
                                     Count(unread, "byte"), protocol));
    has_emitted_gap_ = true;
    return;
  }
  for (const int side : {0, 1})
    flow_.queue().servers().NoteSkippedFlow(transport_, flow_.address(side).ToString(), unread);
}

}  // namespace wiretape
