// One direction of a RakNet connection, as its receiver is given it.
#pragma once

#include <bitset>
#include <map>

#include "core/record/record.h"
#include "recorder/bedrock/raknet.h"

namespace wiretape::bedrock {

class RakNetStream {
 public:
  static constexpr size_t kMaxHeldBytes = 64 * kMiB;

  // Gets each kMessage in order, and a kGap with its detail where some are missing.
  using Emit = FunctionRef<void(RecordKind, ByteView)>;

  // Without the start, each channel begins at the first message that it sees.
  explicit RakNetStream(bool from_start) : from_start_(from_start) {}

  void Add(const Frame& frame, int64_t now_ns, Emit emit);

  // Stops waiting for what is missing.
  void Flush(Emit emit);

 private:
  struct Assembly {
    uint32_t count = 0;
    std::optional<uint32_t> order_index;
    std::map<uint32_t, Buffer> parts;
  };

  struct Channel {
    std::optional<int64_t> next;  // Order indices are kept unwrapped.
    std::map<int64_t, Buffer> waiting;
    int64_t stalled_since_ns = 0;
    std::pair<uint32_t, uint32_t> last_sequenced{UINT32_MAX, 0};  // Order and sequence index.
  };

  bool IsRepeat(uint32_t reliable_index);
  std::optional<Buffer> Assemble(const Frame& frame);
  void Order(const Frame& frame, ByteView message, int64_t now_ns, Emit emit);
  void Release(Channel& channel, bool skip_holes, Emit emit);
  void Drop(std::map<uint16_t, Assembly>::iterator assembly);

  static constexpr int kWindow = 1 << 15;

  bool from_start_;
  std::optional<uint32_t> highest_;
  std::bitset<kWindow> seen_;
  std::map<uint16_t, Assembly> assemblies_;
  std::map<uint8_t, Channel> channels_;
  size_t held_bytes_ = 0;
};

}  // namespace wiretape::bedrock
