// The datagrams of RakNet in hex, built without any of the code under test.
#pragma once

#include <string>
#include <vector>

#include "core/base/random.h"
#include "recorder/network/test_packets.h"

namespace wiretape::raknet {

// A set of frames. Its own number is always 0, since that says nothing about what was lost.
std::string FrameSet(const std::string& frames);

// `fields` is what the flags put between the length and the body.
std::string RakNetFrame(uint8_t flags, const std::string& fields, const std::string& body);

// One direction's reliable, ordered messages on channel 0.
class RakNetSender {
 public:
  // Both the reliable index and the order index start at `first_index`.
  explicit RakNetSender(uint32_t first_index = 0)
      : reliable_index_(first_index), order_index_(first_index) {}

  // The datagram of a message in one frame.
  std::string Whole(const std::string& message);

  // The datagrams of the messages, which are split and share datagrams at random.
  std::vector<std::string> Scattered(const std::vector<std::string>& messages, Random& random);

 private:
  std::vector<std::string> FramesOf(const std::vector<std::string>& parts);

  uint32_t reliable_index_;
  uint32_t order_index_;
};

}  // namespace wiretape::raknet
