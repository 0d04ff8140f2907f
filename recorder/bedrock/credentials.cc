// The credentials of a Bedrock connection. Those in fields are marked in
// core/bedrock/layouts/marks.wire.

#include "recorder/redact/credentials.h"

#include "core/bedrock/codec.h"
#include "recorder/bedrock/recorder.h"

namespace wiretape::bedrock {
namespace {

// A packet keeps its id for ever, so these can be blanked whole in a version without their layouts.
constexpr std::array kHoldSecrets = {Id::kLogin,
                                     Id::kServerToClientHandshake,
                                     Id::kResourcePacksInfo,
                                     Id::kText,
                                     Id::kCommandRequest,
                                     Id::kSubClientLogin,
                                     Id::kModalFormResponse,
                                     Id::kSendPartyDestinationCookie,
                                     Id::kPartyDestinationCookieResponse};

}  // namespace

std::optional<Buffer> WithoutCredentials(const Record& record) {
  if (std::optional<Buffer> blanked = WithoutMarkedSecrets(GetCodec(), record)) return blanked;
  ByteReader in(record.payload);
  const Id id = IdInHeader(in.ReadVarint<uint32_t>());
  if (std::ranges::count(kHoldSecrets, id) == 0) return std::nullopt;
  return BlankedFrom(in.offset() + (id == Id::kLogin ? kLoginVersionBytes : 0), record.payload);
}

}  // namespace wiretape::bedrock
