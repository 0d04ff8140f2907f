// The credentials of a Java connection. Those in fields are marked in core/java/layouts/marks.wire.

#include "recorder/redact/credentials.h"

#include "core/java/codec.h"
#include "recorder/java/packet_ids.h"
#include "recorder/java/recorder.h"

namespace wiretape::java {
namespace {

constexpr int kWithDialogs = 771;

// From the client: the encrypted shared secret, the response to a proxy's plugin, and a cookie.
constexpr std::array<uint32_t, 3> kSecretLoginIds = {0x01, 0x02, 0x04};
// A plugin's message, the address of a resource pack, and a cookie.
constexpr std::array<uint32_t, 3> kSecretServerConfigurationIds = {0x01, 0x09, 0x0a};
// A cookie, and a plugin's message.
constexpr std::array<uint32_t, 2> kSecretClientConfigurationIds = {0x01, 0x02};
constexpr uint32_t kDialogAnswerId = 0x08;

bool IsAmong(std::span<const uint32_t> ids, uint32_t id) {
  return std::ranges::find(ids, id) != ids.end();
}

// A proxy forwards the player's address and tokens after a zero byte in the host. The handshake has
// never changed, so this needs no layout.
std::optional<Buffer> WithoutForwardedData(ByteView handshake) {
  ByteReader in(handshake);
  if (in.ReadVarint<uint32_t>() != kHandshakeId) return std::nullopt;
  const size_t body = in.offset();
  in.ReadVarint<uint32_t>();  // The version.
  const std::string_view host = AsText(in.Take(in.ReadVarint<uint32_t>()));
  const size_t host_end = in.offset();
  in.Take(2);                 // The port.
  in.ReadVarint<uint32_t>();  // The next phase.
  if (in.failed() || in.remaining() > 0) return BlankedFrom(body, handshake);

  const size_t zero = host.find('\0');
  if (zero == host.npos) return std::nullopt;
  Buffer blanked = ToBuffer(handshake);
  const size_t forwarded = host.size() - zero - 1;
  std::fill_n(blanked.data() + host_end - forwarded, forwarded, '*');
  return blanked;
}

// For a version without layouts. These ids have held in every version that has their packets.
bool IsCredentialInAnyVersion(const Record& record, uint32_t id) {
  const bool from_client = record.context().from_client;
  const int version = record.link->version;
  if (record.phase == Phase::kLogin) return from_client && IsAmong(kSecretLoginIds, id);
  if (record.phase != Phase::kConfiguration || version < kWithCookies) return false;
  if (!from_client) return IsAmong(kSecretServerConfigurationIds, id);
  if (id == kDialogAnswerId) return version >= kWithDialogs;
  return IsAmong(kSecretClientConfigurationIds, id);
}

}  // namespace

std::optional<Buffer> WithoutCredentials(const Record& record) {
  if (record.phase == Phase::kHandshaking) return WithoutForwardedData(record.payload);
  if (!GetCodec().Knows(record.link->version)) {
    ByteReader in(record.payload);
    const auto id = in.ReadVarint<uint32_t>();
    if (IsCredentialInAnyVersion(record, id)) return BlankedFrom(in.offset(), record.payload);
  }
  return WithoutMarkedSecrets(GetCodec(), record);
}

}  // namespace wiretape::java
