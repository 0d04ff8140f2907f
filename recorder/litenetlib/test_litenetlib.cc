#include "recorder/litenetlib/test_litenetlib.h"

#include <string>
#include <vector>

#include "core/base/random.h"

namespace wiretape::litenetlib {

std::string ChanneledPacket(int sequence, const std::string& payload, int channel, int connection) {
  return BigHex(1 | connection << 5, 1) + LittleHex(sequence % 32768, 2) + BigHex(channel, 1) +
         payload;
}

std::string FragmentPacket(int sequence, int id, size_t index, size_t count,
                           const std::string& payload) {
  return "81" + LittleHex(sequence % 32768, 2) + "06" + LittleHex(id, 2) + LittleHex(index, 2) +
         LittleHex(count, 2) + payload;
}

std::string AckPacket(int window_start, uint64_t bits) {
  return "02" + LittleHex(window_start, 2) + "06" + LittleHex(bits, 8) + "00";
}

std::vector<std::string> ReliableDatagrams(const std::vector<std::string>& messages, int first,
                                           Random& random) {
  std::vector<std::string> packets;
  for (const std::string& message : messages) {
    const int sequence = first + static_cast<int>(packets.size());
    const std::vector<std::string> parts = SplitAtRandom(message, 40, random);
    if (parts.size() == 1) {
      packets.push_back(ChanneledPacket(sequence, message));
      continue;
    }
    for (int i = 0; i < std::ssize(parts); ++i) {
      packets.push_back(FragmentPacket(sequence + i, sequence, i, parts.size(), parts[i]));
    }
  }

  const auto with_length = [](const std::string& packet) {
    return LittleHex(ByteCount(packet), 2) + packet;
  };
  std::vector<std::string> datagrams;
  size_t next = 0;
  while (next < packets.size()) {
    if (next + 1 < packets.size() && random.OneIn(3)) {
      datagrams.push_back("0c" + with_length(packets[next]) + with_length(packets[next + 1]));
      next += 2;
    } else {
      datagrams.push_back(packets[next]);
      next += 1;
    }
  }
  return datagrams;
}

}  // namespace wiretape::litenetlib
