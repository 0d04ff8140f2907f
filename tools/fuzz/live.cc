#include <sys/socket.h>

#include "core/base/text.h"
#include "protocols/built_in.h"
#include "replayer/live/session.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {

// A u16 version, a u8 that says whether we are the client, the server or the enquirer, and all that
// the peer sends before it hangs up.
void FuzzLive(std::string_view protocol_name, ByteView input) {
  constexpr size_t kMostBytes = 32 * kKiB;  // A socket takes this much without being read.
  const Protocol& protocol = *BuiltInProtocols().Find(protocol_name);
  const LivePart& part = *protocol.live;
  ByteReader in(input);
  Link link;
  link.protocol = protocol_name;
  link.version = in.Read<uint16_t>();
  if (!protocol.codec.Knows(link.version)) link.version = protocol.codec.traits().reference_version;
  const int role = in.Read<uint8_t>() % 3;

  std::array<int, 2> ends{};
  Insist(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0,
         "sockets can be made");
  Descriptor own(ends[0]);
  const Descriptor peer(ends[1]);
  const ByteView sent = in.rest().first(std::min(in.remaining(), kMostBytes));
  Insist(write(peer.get(), sent.data(), sent.size()) == std::ssize(sent),
         "a socket takes the bytes");
  shutdown(peer.get(), SHUT_WR);

  const auto make = [&](Channel& channel) {
    if (role == 0) return part.make_server(channel);
    const bool enquires = role == 2 && part.make_enquirer != nullptr;
    return enquires ? part.make_enquirer(channel, {}) : part.make_client(channel, {});
  };
  Session session(protocol, link, std::move(own), role != 0, make, nullptr,
                  {.stay_ns = 10 * kSecond});
  const std::vector<OwnedRecord> records = ReadAll(session).value();
  Insist(Printable(session.ending().words) == session.ending().words,
         "no control character is shown");
  VectorSource source(records);
  Exercise(source);
}

}  // namespace wiretape::fuzz
