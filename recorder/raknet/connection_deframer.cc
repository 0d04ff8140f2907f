#include "recorder/raknet/connection_deframer.h"

#include "core/record/record.h"

namespace wiretape::raknet {

void ConnectionDeframer::Receive(const Piece& piece) {
  bool whole = true;
  ForEachDatagram(piece.bytes,
                  [&](ByteView datagram) { whole &= OnDatagram(piece.side, datagram); });
  const bool may_hold_frames = !OfflineId(piece.bytes) && !IsAcknowledgement(piece.bytes);
  if (piece.missing > 0 && may_hold_frames && is_open()) {
    Emitter{*this, piece.side}(RecordKind::kCut, AsBytes("a datagram was captured in part"),
                               flow_.now_ns());
  } else if (!whole) {
    flow_.Note(fmt::format("skipped datagrams on a {} link that RakNet would discard too", game_));
  }
}

void ConnectionDeframer::Flush() {
  if (!connection_) return;
  for (const int side : {0, 1}) {
    connection_->streams[side].Flush(Emitter{*this, side});
    connection_->streams[side].ReportLackingDatagrams(
        Emitter{.deframer = *this, .side = side, .even_if_closed = true});
  }
}

size_t ConnectionDeframer::held_bytes() const {
  if (!connection_) return 0;
  return connection_->streams[0].held_bytes() + connection_->streams[1].held_bytes();
}

void ConnectionDeframer::Emitter::operator()(RecordKind kind, ByteView bytes,
                                             int64_t time_ns) const {
  if (!deframer.is_open() && !even_if_closed) return;
  const Record record{
      .time_ns = time_ns, .kind = kind, .sender = static_cast<uint8_t>(side), .payload = bytes};
  if (record.is_message()) {
    deframer.OnMessage(record, ordered_channel);
  } else {
    deframer.OnRecord(record);
  }
}

bool ConnectionDeframer::OnDatagram(int side, ByteView datagram) {
  if (const std::optional<OfflineMessage> id = OfflineId(datagram)) {
    if (id == OfflineMessage::kOpenRequest2) dialled_server_ = 1 - side;
    if (id == OfflineMessage::kOpenReply2) dialled_server_ = side;
    return true;
  }
  if (!IsAcknowledgement(datagram))
    return ForEachFrame(datagram, [&](const Frame& frame) { OnFrame(side, frame); });
  ForEachAcknowledged(datagram, [&](AcknowledgedRange range) {
    flow_.NoteAnswer(side);
    if (connection_) connection_->streams[1 - side].Acknowledge(range, flow_.now_ns());
  });
  return true;
}

void ConnectionDeframer::OnFrame(int side, const Frame& frame) {
  if (frame.Starts(kConnectionRequest) && !frame.split) {
    OnRequest(side, frame);
  } else if (!connection_ && dialled_server_) {
    Open(*dialled_server_, /*from_start=*/true);
  } else if (!connection_) {
    Open(GuessServer(), /*from_start=*/false);
  }
  Emitter emitter{*this, side};
  if (frame.order_index && !frame.sequence_index) emitter.ordered_channel = frame.channel;
  // A closed connection is still followed, for what its last acknowledgements show.
  connection_->streams[side].Add(frame, flow_.now_ns(), emitter);
  // Closing flushes the streams, so it must wait until Add has returned.
  if (disconnecting_side_) Close(*disconnecting_side_, "disconnected");
}

// A request holds the client's id and time, so a repeat can be told from a new one. A client may
// ask again with a new time within one connection, but then its counters go on.
void ConnectionDeframer::OnRequest(int client, const Frame& frame) {
  if (connection_ && (Equal(frame.body, connection_->request) || Equal(frame.body, old_request_)))
    return;
  const bool restarts_counters = frame.reliable_index.value_or(frame.datagram) == 0;
  const bool continues = is_open() && (connection_->awaits_request ||
                                       (!connection_->has_game_messages && !restarts_counters));
  if (connection_) old_request_ = connection_->request;
  if (!continues) Open(1 - client, /*from_start=*/true);
  connection_->request = ToBuffer(frame.body);
  connection_->awaits_request = false;
}

void ConnectionDeframer::OnMessage(Record record, std::optional<uint8_t> ordered_channel) {
  if (record.payload[0] == kDisconnect) disconnecting_side_ = record.sender;
  if (!IsGameMessage(record.payload[0])) return;
  connection_->has_game_messages = true;
  if (record.sender == connection_->client) connection_->awaits_request = false;
  std::optional<uint8_t>& first_ordered = connection_->ordered_channels[record.sender];
  if (!first_ordered) first_ordered = ordered_channel;
  if (!ordered_channel || ordered_channel != first_ordered) record.delivery = Delivery::kSequenced;
  OnRecord(record);
}

void ConnectionDeframer::Open(int server, bool from_start) {
  if (is_open()) {
    Close(1 - server, "replaced by a new connection");
  } else {
    Flush();
  }
  connection_.emplace(server, from_start);
  OpenLink(from_start ? RecordKind::kOpen : RecordKind::kMidConnection, server);
}

void ConnectionDeframer::Close(int side, std::string_view why) {
  Flush();
  flow_.EmitEvent(RecordKind::kClose, side, why);
  connection_->closed = true;
  disconnecting_side_.reset();
}

}  // namespace wiretape::raknet
