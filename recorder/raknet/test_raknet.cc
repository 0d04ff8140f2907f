#include "recorder/raknet/test_raknet.h"

#include <string>
#include <vector>

#include "core/base/random.h"

namespace wiretape::raknet {

std::string FrameSet(const std::string& frames) { return "84000000" + frames; }

std::string RakNetFrame(uint8_t flags, const std::string& fields, const std::string& body) {
  return BigHex(flags, 1) + BigHex(8 * ByteCount(body), 2) + fields + body;
}

std::string RakNetSender::Whole(const std::string& message) {
  return FrameSet(FramesOf({message}).front());
}

std::vector<std::string> RakNetSender::Scattered(const std::vector<std::string>& messages,
                                                 Random& random) {
  std::vector<std::string> datagrams;
  for (const std::string& message : messages) {
    for (const std::string& frame : FramesOf(SplitAtRandom(message, 40, random))) {
      if (datagrams.empty() || !random.OneIn(3)) datagrams.push_back(FrameSet(""));
      datagrams.back() += frame;
    }
  }
  return datagrams;
}

std::vector<std::string> RakNetSender::FramesOf(const std::vector<std::string>& parts) {
  constexpr uint8_t kReliableOrdered = 0x60;
  constexpr uint8_t kSplit = 0x10;
  std::vector<std::string> frames;
  for (size_t i = 0; i < parts.size(); ++i) {
    std::string fields = LittleHex(reliable_index_, 3) + LittleHex(order_index_, 3) + "00";
    ++reliable_index_;
    if (parts.size() > 1)
      fields += BigHex(parts.size(), 4) + BigHex(order_index_, 2) + BigHex(i, 4);
    frames.push_back(RakNetFrame(parts.size() > 1 ? kReliableOrdered | kSplit : kReliableOrdered,
                                 fields, parts[i]));
  }
  ++order_index_;
  return frames;
}

}  // namespace wiretape::raknet
