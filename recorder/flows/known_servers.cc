#include "recorder/flows/known_servers.h"

#include <algorithm>

#include "core/base/arena.h"
#include "core/base/text.h"
#include "recorder/flows/recorder.h"

namespace wiretape {
namespace {

// A version fits if there is at most one doubtful record for this many messages that decode. Some
// are normal: a stream's first bytes lie inside a message, and layouts on trust have mistakes.
constexpr size_t kDecodedPerDoubt = 20;

std::string KeyOf(Transport transport, const std::string& address) {
  return (transport == Transport::kTcp ? "TCP " : "UDP ") + address;
}

std::string PortOf(const std::string& address) { return address.substr(address.rfind(':') + 1); }

// A protocol without a framing has servers only in JSON Lines, where either answer will do.
Transport TransportOf(const Protocol& protocol) {
  const std::optional<Framing>& framing = RecorderOf(&protocol).framing;
  return framing ? framing->transport : Transport::kUdp;
}

bool Fits(const Codec& codec, int version, std::span<const Record> records) {
  size_t decoded = 0;
  size_t doubtful = 0;
  Arena arena;
  for (const Record& record : records) {
    if (!HoldsWireBytes(record.kind)) continue;
    if (!record.is_message()) {
      ++doubtful;
      continue;
    }
    arena.Reset();
    const Message message = codec.Decode(record.context().At(version), record.payload, arena);
    if (message.outcome == Outcome::kMalformed) return false;
    for (const Message& unit : message.units()) {
      const bool is_known_by_name_only = unit.type != nullptr && unit.type->layout == nullptr;
      if (unit.outcome == Outcome::kOk && unit.tail.empty()) {
        ++decoded;
      } else if (!is_known_by_name_only) {
        ++doubtful;
      }
    }
  }
  return decoded > 0 && doubtful * kDecodedPerDoubt <= decoded;
}

}  // namespace

void KnownServers::Add(std::string_view protocol, const std::string& address, int version) {
  const Protocol* known = protocols_.Find(protocol);
  Server& server = servers_[KeyOf(TransportOf(*known), address)];
  if (server.protocol != known) {
    server = {.protocol = known};
    if (TransportOf(*known) == Transport::kTcp) latest_on_tcp_port_[PortOf(address)] = address;
    ++revision_;
  }
  if (version == 0 || server.versions.contains(version)) return;
  if (server.versions.size() < kMaxVersionsOfAServer) server.versions.insert(version);
  ++revision_;
}

const KnownServers::Server* KnownServers::At(Transport transport,
                                             const std::string& address) const {
  return servers_.Peek(KeyOf(transport, address));
}

const KnownServers::Server* KnownServers::OnPortOf(const std::string& address) const {
  const std::string* neighbour = latest_on_tcp_port_.Peek(PortOf(address));
  return neighbour != nullptr ? At(Transport::kTcp, *neighbour) : nullptr;
}

int KnownServers::VersionThatFits(std::span<const Record> records) {
  const Link& link = *records.front().link;
  const Protocol* protocol = protocols_.Find(link.protocol);
  if (protocol == nullptr) return 0;
  std::set<int> versions;
  for (const Endpoint& end : link.ends) {
    const Server* server = At(TransportOf(*protocol), end.address);
    if (server != nullptr && server->protocol == protocol)
      versions.insert(server->versions.begin(), server->versions.end());
  }
  std::erase_if(versions, [&](int version) { return !Fits(protocol->codec, version, records); });
  if (versions.size() != 1) return 0;
  const int version = *versions.begin();
  notes_.insert(fmt::format(
      "a {} link whose handshake was not captured is read as version {}, like others to its server",
      link.protocol, version));
  return version;
}

void KnownServers::NoteSkippedFlow(Transport transport, const std::string& address,
                                   uint64_t bytes) {
  skipped_bytes_[KeyOf(transport, address)] += bytes;
}

std::vector<std::string> KnownServers::FlowsSkippedTooEarly() const {
  std::vector<std::string> keys = servers_.Keys();
  std::ranges::sort(keys);
  std::vector<std::string> sentences;
  for (const std::string& key : keys) {
    const uint64_t* bytes = skipped_bytes_.Peek(key);
    if (bytes == nullptr) continue;
    sentences.push_back(
        fmt::format("{} to or from {} went unread before it was known for a {} server",
                    Count(*bytes, "byte"), key, servers_.Peek(key)->protocol->name()));
  }
  return sentences;
}

}  // namespace wiretape
