// Finds the datagrams of one direction that were acknowledged, and that the capture lacks.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "recorder/raknet/raknet.h"
#include "recorder/raknet/seen_numbers.h"

namespace wiretape::raknet {

// Such a datagram may have held only pings, or frames that were sent twice. That is proved once a
// later datagram carries a reliable frame, and no reliable index before it is missing.
class DatagramLedger {
 public:
  // Some datagrams that may have held messages.
  struct Loss {
    uint64_t datagrams;
    int64_t time_ns;  // Of the first one's acknowledgement.
  };

  explicit DatagramLedger(bool from_start) : datagrams_(from_start), reliable_(from_start) {}

  // Returns false if the frame is a reliable one that has been seen before.
  bool AddFrame(const Frame& frame);

  // Takes a range from the other side's ACK.
  void Acknowledge(AcknowledgedRange range, int64_t now_ns);

  // Returns the loss so far, if any, and forgets it. With `only_the_last`, it leaves out what a
  // hole in the reliable indices shows too.
  std::optional<Loss> TakeLoss(bool only_the_last);

  // Forgets which numbers are missing, to save memory. They then count as seen.
  void Compact();
  size_t held_bytes() const;

 private:
  static constexpr size_t kMaxLacking = 4096;

  SeenNumbers datagrams_;
  SeenNumbers reliable_;
  int64_t last_reliable_datagram_ = INT64_MIN;  // The one with the highest reliable index.
  int64_t settled_below_ = INT64_MIN;           // Datagrams below it are harmless, or reported.
  std::map<int64_t, int64_t> lacking_;          // When each was acknowledged, by its number.
};

}  // namespace wiretape::raknet
