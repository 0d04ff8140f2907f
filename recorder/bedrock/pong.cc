// A pong's text is "MCPE;NAME;...", and its 11th and 12th fields are the server's ports.

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/wire/byte_reader.h"
#include "core/wire/byte_writer.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/raknet/raknet.h"

namespace wiretape::bedrock {

bool Advertise(ByteView datagram, uint16_t port, Buffer& rewritten) {
  constexpr size_t kHeadBytes = 33;  // The id, a time, the server's id and the magic.
  constexpr size_t kIpv4Port = 10;
  constexpr size_t kIpv6Port = 11;
  if (raknet::OfflineId(datagram) != raknet::OfflineMessage::kPong) return false;
  ByteReader in(datagram);
  const ByteView head = in.Take(kHeadBytes);
  std::vector<std::string_view> fields = Split(AsText(in.Take(in.ReadBig<uint16_t>())), ';');

  const std::string ours = std::to_string(port);
  if (fields.size() <= kIpv4Port || fields[kIpv4Port] == ours) return false;
  bool changed = false;
  for (size_t i = kIpv4Port; i <= kIpv6Port && i < fields.size(); ++i) {
    if (ParseNumber<uint16_t>(fields[i]).value_or(0) == 0) continue;
    fields[i] = ours;
    changed = true;
  }
  const std::string text = Join(fields, ";");
  ByteWriter out;
  out.Append(head);
  out.WriteBig(static_cast<uint16_t>(text.size()));
  out.Append(AsBytes(text));
  out.Append(in.rest());
  rewritten = ToBuffer(out.bytes());
  return changed;
}

}  // namespace wiretape::bedrock
