// Takes the link, IP and transport headers off captured frames. Checksums are not verified, since a
// sender's capture is taken before they are filled in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/wire/byte_reader.h"
#include "recorder/network/defragmenter.h"
#include "recorder/network/link_layer.h"
#include "recorder/network/packet.h"
#include "recorder/network/traffic_names.h"

namespace wiretape {

// Reads a link layer, then IPv4 or IPv6, then UDP or TCP. Where that is a tunnel, it goes on with
// the packet inside. It takes any bytes: a frame that it cannot read is counted for Skipped().
class NetworkStack {
 public:
  // A packet inside more tunnels than this is skipped.
  static constexpr int kMaxTunnels = 8;

  // Returns nothing if the frame holds neither UDP nor TCP, or only a fragment. A frame without a
  // time gets that of the one before. The payload points into the packet or into this object, and
  // lasts until the next call.
  std::optional<Segment> Add(const Packet& packet);

  // A frame holds more than one if offload has joined a tunnel's datagrams. Call this after Add
  // until it returns nothing.
  std::optional<Segment> NextOfSameFrame();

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

  // Goes through any tunnels to the innermost segment.
  std::optional<Segment> Unwrap(Layer layer, size_t cut);

  // Shortens the datagram to the first of a tunnel's, and keeps the others for NextOfSameFrame.
  void PutAsideJoinedDatagrams(Segment& datagram);

  // Reads the link headers of a layer, and the IP header behind them.
  std::optional<IpPayload> ReadIp(Layer layer, size_t cut, Segment& segment);

  // Each fills in the segment's IP addresses. `cut` is how many bytes of the frame the capture
  // lacks. They return nothing for an unreadable header, or while a fragment is missing.
  std::optional<IpPayload> ReadIpv4(ByteReader& in, size_t cut, Segment& segment);
  std::optional<IpPayload> ReadIpv6(ByteReader& in, size_t cut, Segment& segment);
  std::optional<IpPayload> Reassemble(const Segment& segment, Fragment fragment, IpPayload piece);
  std::nullopt_t Skip(std::string which);
  std::nullopt_t SkipUnreadable();

  Defragmenter defragmenter_;
  std::optional<OwnedSegment> joined_;
  size_t joined_offset_ = 0;  // Of the first datagram in it that has not been read.
  int64_t time_ns_ = 0;
  SkipCounts skipped_;
};

}  // namespace wiretape
