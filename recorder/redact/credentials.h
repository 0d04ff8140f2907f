// Blanking credentials, so that a trace never holds them.
#pragma once

#include "core/codec/codec.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "core/record/record_source.h"

namespace wiretape {

// The record, or a copy whose payload lies in `blanked` and has its credentials overwritten.
Record WithoutCredentials(const ProtocolList& protocols, const Record& record, Buffer& blanked);

// The same for each record.
std::unique_ptr<RecordSource> BlankCredentials(const ProtocolList& protocols,
                                               std::unique_ptr<RecordSource> source);

// The rest is for a protocol's own Recorder::without_credentials.

// Zeroes the payload from `offset` on, for a message whose fields cannot be found.
Buffer BlankedFrom(size_t offset, ByteView payload);

// Nothing if the message's type has no secret field. Otherwise a copy of the same length, in which
// secret text is asterisks and secret bytes are zeros. If the message does not decode, all of it is
// blanked, since its secrets could be anywhere.
std::optional<Buffer> WithoutMarkedSecrets(const Codec& codec, const Record& record);

}  // namespace wiretape
