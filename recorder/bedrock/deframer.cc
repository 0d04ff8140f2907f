// Follows RakNet connections between two addresses, and hands their batches to a BatchReader.

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"
#include "core/bedrock/codec.h"
#include "core/record/record.h"
#include "recorder/bedrock/batch_reader.h"
#include "recorder/bedrock/raknet_stream.h"
#include "recorder/bedrock/recorder.h"

namespace wiretape::bedrock {
namespace {

constexpr uint16_t kUsualPort = 19132;

struct Connection {
  Connection(Flow& flow, int server, bool from_start)
      : streams{RakNetStream(from_start), RakNetStream(from_start)},
        batches(flow, server, from_start),
        client(1 - server),
        awaits_request(from_start) {}

  std::array<RakNetStream, 2> streams;
  BatchReader batches;
  int client;           // A side.
  Buffer request;       // Its latest ConnectionRequest, if the capture has one.
  bool awaits_request;  // The answer to it may have been stored first.
  bool has_batches = false;
  bool closed = false;
};

class BedrockDeframer : public Deframer {
 public:
  explicit BedrockDeframer(Flow& flow) : flow_(flow) {}

  void Receive(const Piece& piece) override {
    bool whole = true;
    ForEachDatagram(piece.bytes,
                    [&](ByteView datagram) { whole &= OnDatagram(piece.side, datagram); });
    const bool may_hold_frames = !OfflineId(piece.bytes) && !IsAcknowledgement(piece.bytes);
    if (piece.missing > 0 && may_hold_frames && is_open()) {
      Emitter{*this, piece.side}(RecordKind::kCut, AsBytes("a datagram was captured in part"),
                                 flow_.now_ns());
    } else if (!whole) {
      flow_.Note("skipped datagrams on a Bedrock link that RakNet would discard too");
    }
  }

  void Flush() override {
    if (!connection_) return;
    for (const int side : {0, 1}) {
      connection_->streams[side].Flush(Emitter{*this, side});
      connection_->streams[side].ReportLackingDatagrams(Emitter{*this, side, true});
    }
    connection_->batches.Flush();
  }

  size_t held_bytes() const override {
    if (!connection_) return 0;
    return connection_->streams[0].held_bytes() + connection_->streams[1].held_bytes() +
           connection_->batches.held_bytes();
  }

 private:
  struct Emitter {
    BedrockDeframer& deframer;
    int side;
    bool even_if_closed = false;

    void operator()(RecordKind kind, ByteView bytes, int64_t time_ns) const {
      if (!deframer.is_open() && !even_if_closed) return;
      deframer.OnOrdered({.time_ns = time_ns,
                          .kind = kind,
                          .sender = static_cast<uint8_t>(side),
                          .payload = bytes});
    }
  };

  bool is_open() const { return connection_ && !connection_->closed; }

  // Returns false if RakNet would discard it.
  bool OnDatagram(int side, ByteView datagram) {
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

  void OnFrame(int side, const Frame& frame) {
    if (frame.Starts(kConnectionRequest) && !frame.split) {
      OnRequest(side, frame);
    } else if (!connection_ && dialled_server_) {
      Open(*dialled_server_, /*from_start=*/true);
    } else if (!connection_) {
      Open(flow_.GuessServer(kUsualPort), /*from_start=*/false);
    }
    // A closed connection is still followed, for what its last acknowledgements show.
    connection_->streams[side].Add(frame, flow_.now_ns(), Emitter{*this, side});
    // Closing flushes the streams, so it must wait until Add has returned.
    if (disconnecting_side_) Close(*disconnecting_side_, "disconnected");
  }

  // A request holds the client's id and time, so a repeat can be told from a new one. A client may
  // ask again with a new time within one connection, but then its counters go on.
  void OnRequest(int client, const Frame& frame) {
    if (connection_ && (Equal(frame.body, connection_->request) || Equal(frame.body, old_request_)))
      return;
    const bool restarts_counters = frame.reliable_index.value_or(frame.datagram) == 0;
    const bool continues = is_open() && (connection_->awaits_request ||
                                         (!connection_->has_batches && !restarts_counters));
    if (connection_) old_request_ = connection_->request;
    if (!continues) Open(1 - client, /*from_start=*/true);
    connection_->request = ToBuffer(frame.body);
    connection_->awaits_request = false;
  }

  void Open(int server, bool from_start) {
    if (is_open()) {
      Close(1 - server, "replaced by a new connection");
    } else {
      Flush();
    }
    connection_.emplace(flow_, server, from_start);
    flow_.OpenClientLink(kProtocol, from_start ? RecordKind::kOpen : RecordKind::kMidConnection,
                         server);
  }

  void Close(int side, std::string_view why) {
    Flush();
    flow_.EmitEvent(RecordKind::kClose, side, why);
    connection_->closed = true;
    disconnecting_side_.reset();
  }

  void OnOrdered(const Record& record) {
    if (!record.is_message()) {
      connection_->batches.Add(record);
    } else if (record.payload[0] == kDisconnect) {
      disconnecting_side_ = record.sender;
    } else if (record.payload[0] == kBatch) {
      connection_->has_batches = true;
      if (record.sender == connection_->client) connection_->awaits_request = false;
      connection_->batches.Add(record);
    }
  }

  Flow& flow_;
  std::optional<Connection> connection_;
  Buffer old_request_;  // The request before the present one, which may yet be repeated.
  std::optional<int> dialled_server_;  // The server's side, by the offline handshake.
  std::optional<int> disconnecting_side_;
};

}  // namespace

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) {
  return std::make_unique<BedrockDeframer>(flow);
}

}  // namespace wiretape::bedrock
