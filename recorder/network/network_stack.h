// Takes the link, IP and transport headers off captured frames. Checksums are not verified, since a
// sender's capture is taken before they are filled in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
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

  // A segment's payload lasts only as long as the call.
  using Visitor = FunctionRef<void(const Segment&)>;

  // Visits nothing if the frame holds neither UDP nor TCP, or only a fragment, and several segments
  // if offload has joined a tunnel's datagrams. A frame without a time gets that of the one before.
  void Add(const Packet& packet, Visitor visit);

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

  // Goes through any tunnels to the innermost segments. `tunnels` counts those around the layer.
  void Unwrap(Layer layer, size_t cut, int tunnels, Visitor visit);

  // A UDP datagram may be a tunnel's, or several of those that were joined.
  void UnwrapDatagram(const Segment& segment, int tunnels, Visitor visit);

  // It needs a copy, since reassembling an inner packet may overwrite a reassembled outer one.
  void UnwrapJoinedDatagrams(const OwnedSegment& joined, int tunnels, Visitor visit);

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
  int64_t time_ns_ = 0;
  SkipCounts skipped_;
};

}  // namespace wiretape
