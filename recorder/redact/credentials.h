// Blanking the credentials that a protocol's layouts mark as secret.
#pragma once

#include "core/codec/codec.h"
#include "core/record/record.h"

namespace wiretape {

// Zeroes the payload from `offset` on, for a message whose fields cannot be found.
Buffer BlankedFrom(size_t offset, ByteView payload);

// Nothing if the message's type has no secret field. Otherwise a copy of the same length, in which
// secret text is asterisks and secret bytes are zeros. If the message does not decode, all of it is
// blanked, since its secrets could be anywhere.
std::optional<Buffer> WithoutMarkedSecrets(const Codec& codec, const Record& record);

}  // namespace wiretape
