// Decodes the records of any protocol, one at a time.
#pragma once

#include "core/base/arena.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"

namespace wiretape {

// Reuses one arena, so it allocates nothing once it is warm. The list must outlive it.
class RecordDecoder {
 public:
  explicit RecordDecoder(const ProtocolList& protocols) : protocols_(protocols) {}

  // Null for a protocol that is not in the list, and for an event of every link.
  const Protocol* ProtocolOf(const Record& record) {
    const Link& link = *record.link;
    const uint64_t schema_hash = link.schema != nullptr ? link.schema->hash : 0;
    if (protocol_ == nullptr || protocol_->name() != link.protocol || schema_hash != schema_hash_) {
      protocol_ = protocols_.Of(link);
      schema_hash_ = schema_hash;
    }
    return protocol_;
  }
  const Codec* CodecOf(const Record& record) {
    const Protocol* protocol = ProtocolOf(record);
    return protocol != nullptr ? &protocol->codec : nullptr;
  }

  // `message` is the record's. A message of an unknown protocol has none.
  LastingEffect LastingEffectOf(const Record& record, const Message& message) {
    const Codec* codec = CodecOf(record);
    return codec != nullptr ? codec->LastingEffectOf(message) : LastingEffect::kNone;
  }

  // The record must be a message. One of an unknown protocol is opaque. The result lasts until the
  // next call, and no longer than the record's payload.
  const Message& Decode(const Record& record) {
    arena_.Reset();
    const Codec* codec = CodecOf(record);
    message_ = codec != nullptr ? codec->Decode(record.context(), record.payload, arena_)
                                : Message{.bytes = record.payload};
    return message_;
  }

 private:
  const ProtocolList& protocols_;
  const Protocol* protocol_ = nullptr;
  uint64_t schema_hash_ = 0;  // Of the link that `protocol_` was found for.
  Arena arena_;
  Message message_;
};

// Codec::Inspect, for a record that is a message.
inline Inspection InspectRecord(const ProtocolList& protocols, const Record& record,
                                Codec::Detail detail = Codec::Detail::kFields) {
  const Codec* codec = protocols.CodecOf(*record.link);
  if (codec == nullptr) return {.problem = {.cause = "the protocol is not known"}};
  return codec->Inspect(record.context(), record.payload, detail);
}

}  // namespace wiretape
