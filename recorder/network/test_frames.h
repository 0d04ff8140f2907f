// Gives frames to a NetworkStack in a test, and keeps what it finds in them.
#pragma once

#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "recorder/network/network_stack.h"
#include "recorder/network/packet.h"

namespace wiretape {

inline std::vector<OwnedSegment> SegmentsOf(NetworkStack& stack, const Packet& packet) {
  std::vector<OwnedSegment> segments;
  stack.Add(packet, [&](const Segment& segment) { segments.emplace_back(segment); });
  return segments;
}

// "FROM > TO PAYLOAD" for each segment, with "+N" if N bytes were not captured, joined by commas.
// The last `cut` bytes of the frame are left out, as a short snap length leaves them out.
inline std::string DescribeFrame(NetworkStack& stack, ByteView frame, uint32_t link_type,
                                 size_t cut) {
  const Packet packet{
      .link_type = link_type, .bytes = frame.first(frame.size() - cut), .wire_size = frame.size()};
  std::vector<std::string> lines;
  stack.Add(packet, [&](const Segment& segment) {
    lines.push_back(fmt::format("{} > {} {}", segment.from.ToString(), segment.to.ToString(),
                                ToHex(segment.payload)));
    if (segment.uncaptured > 0) lines.back() += fmt::format("+{}", segment.uncaptured);
  });
  return Join(lines, ", ");
}

}  // namespace wiretape
