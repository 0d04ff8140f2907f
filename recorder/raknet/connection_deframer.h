// Follows RakNet connections between two addresses, and yields what each receiver is given.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"
#include "recorder/flows/deframer.h"
#include "recorder/raknet/raknet.h"
#include "recorder/raknet/raknet_stream.h"

namespace wiretape::raknet {

// Each connection is a link of its own. Nothing orders two channels, so in each direction only the
// first ordered one that the game uses yields kReliable records, and all others are kSequenced.
class ConnectionDeframer : public Deframer {
 public:
  void Receive(const Piece& piece) final;
  void Flush() override;
  size_t held_bytes() const override;

 protected:
  // `game` is what notes call the protocol.
  ConnectionDeframer(Flow& flow, std::string_view game) : flow_(flow), game_(game) {}

  // Which side is the server, in a connection whose start was not captured.
  virtual int GuessServer() const = 0;
  // Opens the flow's next link.
  virtual void OpenLink(RecordKind how, int server) = 0;
  // Whether a message with that first byte is the game's. The others are dropped.
  virtual bool IsGameMessage(uint8_t id) const = 0;
  // Takes one of those or a loss, with its time.
  virtual void OnRecord(Record record) = 0;

  Flow& flow_;

 private:
  struct Connection {
    Connection(int server, bool from_start)
        : streams{RakNetStream(from_start), RakNetStream(from_start)},
          client(1 - server),
          awaits_request(from_start) {}

    std::array<RakNetStream, 2> streams;
    std::array<std::optional<uint8_t>, 2> ordered_channels;
    int client;           // A side.
    Buffer request;       // Its latest ConnectionRequest, if the capture has one.
    bool awaits_request;  // The answer to it may have been stored first.
    bool has_game_messages = false;
    bool closed = false;
  };

  // Takes what one stream gives.
  struct Emitter {
    ConnectionDeframer& deframer;
    int side;
    std::optional<uint8_t> ordered_channel;  // If all that it is given is of this one.
    bool even_if_closed = false;

    void operator()(RecordKind kind, ByteView bytes, int64_t time_ns) const;
  };

  bool is_open() const { return connection_ && !connection_->closed; }

  // Returns false if RakNet would discard it.
  bool OnDatagram(int side, ByteView datagram);
  void OnFrame(int side, const Frame& frame);
  void OnRequest(int client, const Frame& frame);
  void OnMessage(Record record, std::optional<uint8_t> ordered_channel);
  void Open(int server, bool from_start);
  void Close(int side, std::string_view why);

  std::string_view game_;
  std::optional<Connection> connection_;
  Buffer old_request_;  // The request before the present one, which may yet be repeated.
  std::optional<int> dialled_server_;  // The server's side, by the offline handshake.
  std::optional<int> disconnecting_side_;
};

}  // namespace wiretape::raknet
