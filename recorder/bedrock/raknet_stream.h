// One direction of a RakNet connection, as its receiver is given it.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/record/record.h"
#include "recorder/bedrock/raknet.h"

namespace wiretape::bedrock {

// Drops resent frames, joins fragments, and puts each channel's ordered messages in order. Frames
// may come in any order, and their indices may wrap. A missing message is waited for until
// kMaxHeldBytes are held, or for 30 seconds, and is then a gap.
class RakNetStream {
 public:
  static constexpr size_t kMaxHeldBytes = 64 * kMiB;

  // Gets each kMessage in order, and a kGap with its detail where some are missing. A message is
  // never empty, and lasts only for the call.
  using Emit = FunctionRef<void(RecordKind, ByteView)>;

  // Without the start, each channel begins at the first message that it sees.
  explicit RakNetStream(bool from_start) : from_start_(from_start) {}

  // Takes a frame from ForEachFrame, and emits the messages that it completes.
  void Add(const Frame& frame, int64_t now_ns, Emit emit);

  // Stops waiting: emits all that is held, with a gap for whatever is missing.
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

  // Whether the index has been seen. It has been from now on.
  bool IsRepeat(uint32_t reliable_index);

  // Returns the whole message once this fragment completes it.
  std::optional<Buffer> Assemble(const Frame& frame);

  // Emits a whole message, holds it or drops it, as the indices of its frame say.
  void Order(const Frame& frame, ByteView message, int64_t now_ns, Emit emit);
  void Release(Channel& channel, bool skip_holes, Emit emit);
  void Drop(std::map<uint16_t, Assembly>::iterator assembly);

  static constexpr int kWindow = 1 << 15;

  bool from_start_;

  // The highest reliable index so far, and which of the kWindow up to it have been seen.
  std::optional<uint32_t> highest_;
  std::bitset<kWindow> seen_;

  std::map<uint16_t, Assembly> assemblies_;
  std::map<uint8_t, Channel> channels_;
  size_t held_bytes_ = 0;
};

}  // namespace wiretape::bedrock
