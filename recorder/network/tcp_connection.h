// Both directions of a TCP connection, as a bystander can know them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/network/packet.h"
#include "recorder/network/tcp_stream.h"

namespace wiretape {

// What it adds to two TcpStreams comes from the acknowledgements:
//
// - A segment is read after the bytes that it acknowledges, even if a mirror port stored it first.
// - Acknowledged bytes will not be sent again, so if the capture lacks them, that is a hole.
// - A reset, a SYN or a segment far ahead counts only if the peer would have taken it.
class TcpConnection {
 public:
  // A capture may be out of order by this much time, or else by this many of the connection's
  // segments. Acknowledged bytes are waited for until both have passed.
  static constexpr int64_t kReorderTime = kSecond;
  static constexpr uint64_t kReorderSegments = 32;

  // As TcpStream::Receiver, with the side that sent the bytes.
  class Receiver {
   public:
    virtual void OnBytes(int side, ByteView bytes, int64_t time_ns) = 0;
    virtual void OnHole(int side, uint64_t size, int64_t time_ns) = 0;

   protected:
    ~Receiver() = default;
  };

  // `receiver` must outlive it.
  explicit TcpConnection(Receiver& receiver)
      : directions_{Direction(receiver, 0), Direction(receiver, 1)} {}

  // Whether the segment belongs to a later connection between the same ports. Ask before Add.
  bool IsSupersededBy(int side, const Segment& segment) const;

  // The SYN of that later connection, if it was added here while nothing showed it to be real.
  const std::optional<OwnedSegment>& doubtful_syn() const { return doubtful_syn_; }

  // `side` is the sender, 0 or 1. Segments are ignored once the connection is over.
  void Add(int side, const Segment& segment);

  // Stops waiting: reports every hole, and passes on all that is held.
  void Flush();

  // True once both sides have finished, or one has reset it. Nothing is held then.
  bool is_over() const { return is_over_; }

  // The side that was the first to finish, or to reset it.
  std::optional<int> closed_by() const;

  // Whether this side has shown that it hears the other.
  bool has_answered(int side) const { return directions_[side].has_answered; }

  size_t held_bytes() const;

 private:
  // A segment that acknowledges bytes which the capture has not shown yet.
  struct EarlySegment {
    OwnedSegment segment;
    int64_t acknowledged;  // An offset in the other side's stream.
    uint64_t number;       // Among the connection's segments.
  };

  // A reset that ends the connection unless its sender's stream goes beyond `sent`.
  struct DoubtfulReset {
    int side;
    int64_t sent;
  };

  // What one side sends.
  struct Direction final : TcpStream::Receiver {
    Direction(TcpConnection::Receiver& of_both, int sender) : receiver(of_both), side(sender) {}
    void OnBytes(ByteView bytes, int64_t time_ns) override;
    void OnHole(uint64_t size, int64_t time_ns) override;

    // Takes a number of this stream that either side has used. If it lies just beyond the leap,
    // the leap was real, and all before the number is missing.
    void ConfirmLeap(uint32_t number, int64_t time_ns);

    TcpConnection::Receiver& receiver;
    int side;
    TcpStream stream;
    std::multimap<int64_t, EarlySegment> early;  // By their own offsets.
    std::optional<uint32_t> leap;                // The number of a segment that was too far ahead.
    bool was_heard = false;
    bool has_answered = false;
    std::optional<uint32_t> first_acknowledgement;
    std::optional<uint8_t> window_scale;  // From its SYN.
    std::optional<uint16_t> window;       // The largest that it has offered the other side.
    int64_t acknowledged = 0;             // How much of its stream the other side has.
    int64_t acknowledged_ns = 0;
  };

  // How far beyond what `side` is known to have sent its peer would take a segment.
  int64_t WindowFor(int side) const;
  bool IsInWindow(int side, uint32_t sequence) const;

  // Whether the number is so far ahead that the segment is a stray, unless much was lost before it.
  bool IsALeap(int side, uint32_t sequence) const;

  // Whether it is a SYN, or the answer to one, that is not this connection's own.
  bool IsForeignSyn(int side, const Segment& segment) const;
  void AddReset(int side, const Segment& segment);

  // Notes what a segment says of the other direction. Returns the offset that it acknowledges
  // there, or 0 if it has no acknowledgement that can be believed.
  int64_t TakeAcknowledgement(int side, const Segment& segment);

  // Whether the side's stream has been passed on as far as an acknowledgement of `offset` implies.
  bool HasReached(int side, int64_t offset) const;

  void HoldEarlySegment(Direction& sender, const Segment& segment, int64_t acknowledged);

  // Reads the early segments that need not wait any more, or all of them.
  void ReadEarlySegments(int64_t now_ns, bool reads_all);
  std::optional<int> NextEarlySide(int64_t now_ns, bool reads_all) const;

  std::array<Direction, 2> directions_;
  std::optional<OwnedSegment> doubtful_syn_;
  std::optional<DoubtfulReset> doubtful_reset_;
  std::optional<int> reset_by_;
  std::optional<int> closed_by_;
  uint64_t segments_ = 0;
  size_t early_bytes_ = 0;
  bool is_over_ = false;
};

}  // namespace wiretape
