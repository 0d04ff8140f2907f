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
  const auto read = [&](const Piece& rest) {
    if (!rest.bytes.empty() || rest.missing > 0) Read(rest);
  };
  if (transport_ == Transport::kTcp) {
    read(proxy_headers_.StripFromStream(piece, flow_));
  } else {
    proxy_headers_.StripFromDatagram(piece, flow_, read);
  }
  UpdateAccount();
}

void FlowReader::StopHolding() {
  if (deframer_ != nullptr) deframer_->Flush();
  if (!held_.empty() && transport_ == Transport::kTcp) final_answer_ = Recognition::kNo;
  SkipHeld(/*may_hold_messages=*/true);
  proxy_headers_.GiveUp();
  UpdateAccount();
}

void FlowReader::UpdateAccount() {
  const size_t held = deframer_ != nullptr ? deframer_->held_bytes() : held_bytes_;
  account_.Set(held + proxy_headers_.held_bytes());
}

void FlowReader::Read(const Piece& piece) {
  if (deframer_ != nullptr) {
    deframer_->Receive(piece);
    return;
  }
  Judge(piece);
  if (deframer_ == nullptr) ReadAsItsNeighbours(/*is_last_chance=*/false);
}

void FlowReader::Judge(const Piece& piece) {
  if (flow_.known_as.empty() && skipped_.count() < 2)
    flow_.known_as = NameByContent(transport_, piece.bytes);
  if (final_answer_ && !skipped_.is_keeping()) {
    skipped_.Count(final_answer_ == Recognition::kQuery ? 0 : piece.bytes.size() + piece.missing);
    return;
  }
  if (held_.empty() && !final_answer_) lacks_first_bytes_ = piece.missing > 0;
  held_.push_back({piece.side, ToBuffer(piece.bytes), piece.missing, flow_.now_ns()});
  held_bytes_ += piece.bytes.size();
  const Recognition answer = final_answer_ ? *final_answer_ : Recognize();
  if (answer == Recognition::kYes) return;
  if (transport_ == Transport::kTcp) {
    FollowAnswerOnStream(answer);
  } else {
    FollowAnswerOnDatagram(answer, piece);
  }
}

bool FlowReader::can_hold_more() const {
  return held_.size() < kMaxHeldPieces && held_bytes_ < kMaxHeldBytes;
}

void FlowReader::FollowAnswerOnStream(Recognition answer) {
  if (answer == Recognition::kMaybe && !final_answer_ && can_hold_more()) return;
  // Knowing the server cannot help with a stream whose handshake was seen, and was not the game's.
  if (has_shown_its_start()) skipped_.StopKeeping();
  final_answer_ = answer;
  SkipHeld(/*may_hold_messages=*/answer != Recognition::kQuery);
}

void FlowReader::FollowAnswerOnDatagram(Recognition answer, const Piece& last) {
  if (answer == Recognition::kMaybe) {
    // Datagrams that a protocol has found plausible all along are earlier attempts, pings and
    // acknowledgements. The newest may be a handshake, so only the oldest make room.
    while (!can_hold_more()) {
      held_bytes_ -= held_.front().bytes.size();
      skipped_.Add(std::move(held_.front()), /*may_hold_messages=*/false);
      held_.erase(held_.begin());
    }
    return;
  }
  if (answer == Recognition::kQuery) {
    held_bytes_ -= last.bytes.size();
    held_.pop_back();
    ++queries_;
    return;
  }
  if (answer == Recognition::kNever) final_answer_ = answer;
  // The last datagram may be a fresh start that the ones before it hid.
  const bool tries_again = !final_answer_ && held_.size() > 1;
  if (tries_again) held_.pop_back();
  SkipHeld(/*may_hold_messages=*/true);
  if (tries_again) Judge(last);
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
    flow_.codec = &protocol.codec;
    best = std::max(best, framing->recognize(pieces, flow_));
    if (best != Recognition::kYes) continue;

    deframer_ = framing->make_deframer(flow_);
    const int64_t now_ns = flow_.now_ns();
    for (size_t i = 0; i < pieces.size(); ++i) {
      flow_.queue().SetTime(held_[i].time_ns);
      deframer_->Receive(pieces[i]);
    }
    flow_.queue().SetTime(now_ns);
    held_ = std::vector<HeldPiece>();
    held_bytes_ = 0;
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
  if (knows_its_server_ || has_shown_its_start() || !(has_news || is_last_chance)) return;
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
    Read({piece.side, piece.bytes, piece.missing});
  }
  queue.SetTime(now_ns);
}

void FlowReader::Finish(std::optional<int> closed_by) {
  closed_by_ = closed_by;
  if (deframer_ == nullptr) return;
  deframer_->Flush();
  flow_.ReportMissingDirection();
  if (closed_by) flow_.EmitEvent(RecordKind::kClose, *closed_by);
  UpdateAccount();
}

void FlowReader::CountSkipped(SkipCounts& counts) const {
  if (!recognized()) counts.Add("UDP datagram", "of server-list pings", queries_);
  if (!has_skipped()) return;
  const std::string name =
      flow_.known_as.empty() ? NameByPorts(transport_, flow_.address(0).port, flow_.address(1).port)
                             : std::string(flow_.known_as);
  if (transport_ == Transport::kUdp) {
    counts.Add("UDP datagram",
               recognized() ? "that came before a link was recognised" : "of " + name,
               skipped_.count());
    return;
  }
  constexpr std::string_view kAdvice =
      "to read one as a game's, pass --protocol, --protocol-version and --server-port";
  const bool has_a_name = !name.starts_with(kUnknownProtocol);
  std::string which = "of " + name;
  if (final_answer_ == Recognition::kQuery) {
    which = "of server-list pings";
  } else if (!has_a_name && !flow_.start_seen) {
    which = fmt::format("begun before the capture; {}", kAdvice);
  } else if (!has_a_name && lacks_first_bytes_) {
    which = fmt::format("whose first bytes the capture lacks; {}", kAdvice);
  } else if (!has_a_name && flow_.has_only_servers_side()) {
    which = fmt::format("whose client's direction is missing; {}", kAdvice);
  }
  counts.Add("TCP connection", std::move(which));
}

void FlowReader::Conclude() {
  if (deframer_ == nullptr) {
    ReadAsItsNeighbours(/*is_last_chance=*/true);
    Finish(closed_by_);
  }
  // What is still held is a handshake that was never completed, or pings.
  SkipHeld(/*may_hold_messages=*/false);
  UpdateAccount();
  const uint64_t unread = skipped_.unread_bytes();
  // A RakNet server tests its socket by sending itself a few bytes.
  const bool has_two_ends = flow_.address(0) != flow_.address(1);
  const bool goes_to_another_host =
      proxy_headers_.has_named_a_host() && !flow_.known_as.empty() && !lacks_first_bytes_;
  if (unread == 0 || !has_two_ends || goes_to_another_host) return;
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
