// The tokens in Hello and Welcome. They are found without the codec, so that a message which is
// cut, or of an unknown version, loses them too.

#include <algorithm>

#include "core/nebula/protocol.h"
#include "recorder/nebula/recorder.h"
#include "recorder/redact/message_copy.h"

namespace wiretape::nebula {
namespace {

// Takes as much of a length-prefixed value as is there. Strings count one byte more than they have.
ByteView TakePrefixed(ByteReader& in, size_t overcount) {
  const size_t size = std::max<size_t>(in.Read<uint16_t>(), overcount) - overcount;
  return in.Take(std::min(size, in.remaining()));
}

void FindTokens(ByteView message, bool in_batch, std::vector<ByteView>& tokens) {
  ByteReader in(message);
  switch (static_cast<Id>(in.Read<uint8_t>())) {
    case Id::kHello:
      in.Take(3);           // version, role
      TakePrefixed(in, 1);  // id
      in.Take(5);           // index, flags
      break;
    case Id::kWelcome:
      in.Take(13);          // client_id, tick_rate, server_tick
      TakePrefixed(in, 1);  // identity
      break;
    case Id::kBatch:
      in.Take(2);  // count
      if (in_batch) return;
      while (in.remaining() > 0) FindTokens(TakePrefixed(in, 0), /*in_batch=*/true, tokens);
      return;
    default:
      return;
  }
  // In both messages, the sign-in token and the session token come next.
  for (int i = 0; i < 2; ++i) {
    if (const ByteView token = TakePrefixed(in, 1); !token.empty()) tokens.push_back(token);
  }
}

}  // namespace

std::optional<Buffer> WithoutCredentials(const Record& record) {
  std::vector<ByteView> tokens;
  FindTokens(record.payload, /*in_batch=*/false, tokens);
  if (tokens.empty()) return std::nullopt;
  Buffer blanked = ToBuffer(record.payload);
  for (const ByteView token : tokens) {
    std::ranges::fill(MessageCopy{record.payload, blanked}.At(token), '*');
  }
  return blanked;
}

}  // namespace wiretape::nebula
