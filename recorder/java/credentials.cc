// The credentials of a Java connection. Those in fields are marked in core/java/layouts/marks.wire.

#include "recorder/redact/credentials.h"

#include "core/java/codec.h"
#include "recorder/java/recorder.h"

namespace wiretape::java {
namespace {

constexpr uint32_t kHandshakeId = 0;
constexpr int kWithCookies = 766;
constexpr int kWithDialogs = 771;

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

// The ids that have held in every version that has their packets.
bool IsCredentialInAnyVersion(const Record& record, uint32_t id) {
  const bool from_client = record.context().from_client;
  // The encrypted secret, the response to a proxy's plugin, and a cookie.
  if (record.phase == Phase::kLogin) return from_client && (id == 1 || id == 2 || id == 4);
  if (record.phase != Phase::kConfiguration || record.link->version < kWithCookies) return false;
  if (from_client && id == 0x08) return record.link->version >= kWithDialogs;  // A dialog's answer.
  // A cookie, a plugin's message, and the address of a resource pack.
  return from_client ? id == 0x01 || id == 0x02 : id == 0x0a || id == 0x01 || id == 0x09;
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
