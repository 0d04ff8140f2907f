// Follows LiteNetLib connections between two addresses, and yields what each receiver is given.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "core/base/function_ref.h"
#include "recorder/flows/deframer.h"
#include "recorder/litenetlib/litenetlib.h"
#include "recorder/litenetlib/reliable_channel.h"

namespace wiretape::litenetlib {

// Each connection is a link of its own. Nothing orders two channels, so in each direction only the
// first reliable, ordered one yields kReliable records, and all others are kSequenced.
class ConnectionDeframer : public Deframer {
 public:
  void Receive(const Piece& piece) final;
  void Flush() final;
  size_t held_bytes() const final;

 protected:
  using PacketVisitor = FunctionRef<void(const LitePacket&)>;

  // `game` is what notes call the protocol.
  ConnectionDeframer(Flow& flow, std::string_view game) : flow_(flow), game_(game) {}

  // Opens the flow's next link.
  virtual void OpenLink(RecordKind how, int dialer) = 0;
  // Emits a message or a loss, which has its time.
  virtual void OnRecord(Record record) = 0;

  // As ForEachPacket.
  virtual bool ForEachPacketOf(const Piece& piece, PacketVisitor visit);
  // The packets of a channel that the game does not use are kept raw.
  virtual bool UsesChannel(uint8_t /*channel*/) const { return true; }
  virtual bool UsesUnreliablePackets() const { return true; }

  bool has_link() const { return connection_.has_value(); }

  Flow& flow_;

 private:
  struct Direction {
    std::map<uint8_t, ReliableChannel> reliable;
    std::map<uint8_t, int> last_sequenced;
    std::optional<uint8_t> ordered_channel;  // The first that has had a packet.
  };

  struct Connection {
    std::optional<int64_t> connect_time;  // Unknown if it began before the capture.
    std::optional<uint8_t>
        number;  // From 0 to 3. It tells its packets from those of the one before.
    std::array<Direction, 2> directions;
    bool closed = false;
  };

  // Takes what one reliable channel gives.
  struct Emitter {
    ConnectionDeframer& deframer;
    int side;
    uint8_t channel;

    void operator()(RecordKind kind, ByteView payload, int64_t time_ns) const;
  };

  bool is_open() const { return connection_ && !connection_->closed; }
  bool IsReliable(uint8_t channel) const;
  ReliableChannel& ReliableChannelOf(int side, uint8_t channel);

  void OnPacket(int side, const LitePacket& packet);
  void OnConnect(int dialer, const LitePacket& packet);
  // Passes on the packet if it belongs to the present connection.
  void OnCarrier(int side, const LitePacket& packet);
  void OnData(int side, const LitePacket& packet);
  // Whether a sequenced packet is newer than all before it on its channel.
  bool IsNewest(int side, const LitePacket& packet);
  void Open(int dialer, std::optional<int64_t> connect_time);
  void Close(int side, std::string_view why);

  std::string_view game_;
  std::optional<Connection> connection_;
  std::optional<uint8_t> previous_number_;
};

}  // namespace wiretape::litenetlib
