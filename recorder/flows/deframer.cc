#include "recorder/flows/deframer.h"

#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/codec/codec.h"
#include "core/record/record.h"

namespace wiretape {

std::string_view Flow::expected_protocol() const {
  return expected_ ? expected_->protocol : hints_.protocol;
}

int Flow::expected_version() const {
  return hints_.version == 0 && expected_ ? expected_->version : hints_.version;
}

void Flow::ExpectServer(int side, const KnownServers::Server& server) {
  expected_ = {.side = side,
               .protocol = server.protocol->name(),
               .version = server.versions.size() == 1 ? *server.versions.begin() : 0};
}

void Flow::NoteHeard(int side) {
  was_heard_[side] = true;
  if (link_ != nullptr) link_->SetMissingSide(MissingSide());
}

void Flow::NoteAnswer(int side) {
  has_answered_[side] = true;
  if (link_ != nullptr) link_->SetMissingSide(MissingSide());
}

std::optional<int> Flow::MissingSide() const {
  for (const int side : {0, 1}) {
    if (!was_heard_[side] && has_answered_[1 - side]) return side;
  }
  return std::nullopt;
}

void Flow::ReportMissingDirection() {
  if (link_ != nullptr) queue_.PushMissingDirection(link_);
}

void Flow::NoteServer(int side, int version) {
  const Link& present = link_->link();
  queue_.servers().Add(present.protocol, present.ends[side].address, version);
}

LinkDraft& Flow::OpenLink(std::string_view protocol, RecordKind how, int opener) {
  if (link_ != nullptr) link_->Settle();
  link_ = queue_.OpenLink(protocol, hints_.version, {address(0).ToString(), address(1).ToString()});
  link_->SetMissingSide(MissingSide());
  EmitEvent(how, opener);
  return *link_;
}

void Flow::EmitEvent(RecordKind kind, int side, std::string_view detail) {
  EmitBytes(kind, side, AsBytes(detail));
}

void Flow::EmitBytes(RecordKind kind, int side, ByteView bytes) {
  Emit({.kind = kind, .sender = static_cast<uint8_t>(side), .payload = bytes});
}

LinkDraft& Flow::OpenClientLink(std::string_view protocol, RecordKind how, int server) {
  LinkDraft& draft = OpenLink(protocol, how, 1 - server);
  draft.SetRole(server, "server");
  draft.SetRole(1 - server, kClientRole);
  if (how == RecordKind::kOpen) NoteServer(server, /*version=*/0);
  // Without a version, it waits for another link to the server to state one.
  if (how == RecordKind::kMidConnection && hints_.version != 0) draft.Settle();
  return draft;
}

void Flow::EmitUnreadLink(std::string_view protocol, std::string_view why) {
  OpenLink(protocol, RecordKind::kMidConnection, 0).Settle();
  EmitEvent(RecordKind::kGap, 0, why);
}

void Flow::EmitLostSegment(const Piece& piece) {
  EmitEvent(RecordKind::kGap, piece.side,
            fmt::format(
                "the capture lacks {}, so the rest of this stream cannot be read; supply a capture "
                "without drops (tcpdump -s 0 -B 65536)",
                Count(piece.missing, "byte")));
}

Recognition Flow::RecognizeStream(std::string_view protocol, uint16_t usual_port,
                                  std::span<const Piece> pieces,
                                  Recognition (*judge)(ByteView start)) {
  const int client = start_seen ? 0 : pieces.front().side;
  Buffer start;
  bool has_hole = false;
  for (const Piece& piece : pieces) {
    if (piece.side != client || has_hole) continue;
    has_hole = piece.missing > 0;
    if (!has_hole) Append(start, piece.bytes);
  }
  // A mirror port may store the server's answer before the handshake.
  if (start.empty() && !has_hole && was_heard(client)) return Recognition::kMaybe;
  Recognition recognition = start.empty() ? Recognition::kNo : judge(start);
  if (recognition == Recognition::kMaybe && has_hole) {
    start.clear();
    recognition = Recognition::kNo;
  }
  if (recognition == Recognition::kYes) handshake_sender_ = client;
  if (recognition == Recognition::kYes || (recognition == Recognition::kMaybe && start_seen))
    return recognition;

  // Without its start, only the user or the server's other links can say what a stream is.
  const bool on_stated_port = expected_ || hints_.server_port == 0 ||
                              address(GuessServer(usual_port)).port == hints_.server_port;
  const bool start_missed = !start_seen || start.empty();
  if (start_missed && expected_protocol() == protocol && on_stated_port) return Recognition::kYes;
  return recognition;
}

int Flow::GuessServer(uint16_t usual_port) const {
  if (start_seen) return 1;
  if (expected_) return expected_->side;
  for (const uint16_t port : {hints_.server_port, usual_port}) {
    for (int side = 0; side < 2; ++side) {
      if (address(side).port == port) return side;
    }
  }
  return address(0).port < address(1).port ? 0 : 1;
}

void Flow::Note(std::string note) {
  constexpr size_t kMaxNotes = 20;
  if (notes_.size() < kMaxNotes) notes_.insert(std::move(note));
}

}  // namespace wiretape
