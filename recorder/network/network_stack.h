// Takes the link, IP and transport headers off captured frames. Checksums are not verified, since a
// sender's capture is taken before they are filled in.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/wire/byte_reader.h"
#include "recorder/network/defragmenter.h"
#include "recorder/network/packet.h"

namespace wiretape {

// Reads Ethernet (with VLAN tags), loopback, Linux "cooked" and raw IP frames, then IPv4 or IPv6,
// then UDP or TCP. It takes any bytes: a frame that it cannot read is counted for Skipped().
class NetworkStack {
 public:
  // Returns nothing if the frame holds neither UDP nor TCP, or only a fragment. A frame without a
  // time gets that of the one before. The payload points into the packet or into this object, and
  // lasts until the next call.
  std::optional<Segment> Add(const Packet& packet);

  // One phrase for each reason why frames were skipped.
  std::vector<std::string> Skipped() const;

 private:
  struct IpPayload {
    uint8_t protocol = 0;
    ByteView bytes;
    size_t uncaptured = 0;
  };

  struct Fragment {
    uint32_t id;
    size_t offset;
    bool more;
  };

  // Each fills in the segment's IP addresses. `cut` is how many bytes of the frame the capture
  // lacks. They return nothing for an unreadable header, or while a fragment is missing.
  std::optional<IpPayload> ReadIpv4(ByteReader& in, size_t cut, Segment& segment);
  std::optional<IpPayload> ReadIpv6(ByteReader& in, size_t cut, Segment& segment);
  std::optional<IpPayload> Reassemble(const Segment& segment, Fragment fragment, IpPayload piece);
  std::nullopt_t SkipUnreadable();

  Defragmenter defragmenter_;
  int64_t time_ns_ = 0;
  std::map<uint32_t, uint64_t> unknown_link_types_;
  uint64_t other_protocols_ = 0;
  uint64_t unreadable_ = 0;
};

}  // namespace wiretape
