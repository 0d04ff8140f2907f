// Decodes the records of any protocol, one at a time.
#pragma once

#include "core/base/text.h"
#include "core/protocol/codecs.h"
#include "core/record/record.h"

namespace wiretape {

class RecordDecoder {
 public:
  // Null for a protocol that this build does not know.
  const Codec* CodecOf(const Record& record) {
    if (codec_ == nullptr || codec_->name() != record.link->protocol)
      codec_ = FindCodec(record.link->protocol);
    return codec_;
  }

  // The record must be a message. The result lasts until the next call.
  const Message& Decode(const Record& record) {
    arena_.Reset();
    const Codec* codec = CodecOf(record);
    message_ = codec != nullptr ? codec->Decode(record.context(), record.payload, arena_)
                                : Message{.bytes = record.payload};
    return message_;
  }

 private:
  const Codec* codec_ = nullptr;
  Arena arena_;
  Message message_;
};

inline Inspection InspectRecord(const Record& record,
                                Codec::Detail detail = Codec::Detail::kFields) {
  const Codec* codec = FindCodec(record.link->protocol);
  if (codec == nullptr) return {.problem = {.cause = "the protocol is not known"}};
  return codec->Inspect(record.context(), record.payload, detail);
}

// Decimal, signed or not, or hex after "0x".
inline Result<EntityId> ParseEntity(std::string_view text) {
  if (const auto id = text.starts_with("0x") ? ParseNumber<uint64_t>(text.substr(2), 16)
                                             : ParseNumber<uint64_t>(text))
    return *id;
  if (const auto id = ParseNumber<int64_t>(text)) return static_cast<EntityId>(*id);
  return Fail("{} is not an entity's id", Quoted(text));
}

inline bool NamesEntity(const Message& message, EntityId entity) {
  return std::ranges::any_of(message.units(), [&](const Message& unit) {
    return std::ranges::find(unit.entities, entity) != unit.entities.end();
  });
}

}  // namespace wiretape
