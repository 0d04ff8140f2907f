#include "recorder/redact/credentials.h"

#include "recorder/flows/recorder.h"
#include "recorder/redact/message_copy.h"

namespace wiretape {

namespace {

class CredentialFilter : public RecordFilter {
 public:
  CredentialFilter(const ProtocolList& protocols, std::unique_ptr<RecordSource> source)
      : RecordFilter(std::move(source)), protocols_(protocols) {}

  Result<const Record*> Next() override {
    Result<const Record*> next = source().Next();
    if (!next || *next == nullptr) return next;
    record_ = WithoutCredentials(protocols_, **next, blanked_);
    return &record_;
  }

 private:
  const ProtocolList& protocols_;
  Record record_;
  Buffer blanked_;
};

}  // namespace

Record WithoutCredentials(const ProtocolList& protocols, const Record& record, Buffer& blanked) {
  if (!record.is_message()) return record;
  const Protocol* protocol = protocols.Find(record.link->protocol);
  if (protocol == nullptr) return record;
  const auto own_way = RecorderOf(protocol).without_credentials;
  std::optional<Buffer> payload =
      own_way != nullptr ? own_way(record) : WithoutMarkedSecrets(protocol->codec, record);
  if (!payload) return record;
  blanked = std::move(*payload);
  return record.With(RecordKind::kMessage, blanked);
}

std::unique_ptr<RecordSource> BlankCredentials(const ProtocolList& protocols,
                                               std::unique_ptr<RecordSource> source) {
  return std::make_unique<CredentialFilter>(protocols, std::move(source));
}

Buffer BlankedFrom(size_t offset, ByteView payload) {
  Buffer blanked = ToBuffer(payload.first(std::min(offset, payload.size())));
  blanked.resize(payload.size());
  return blanked;
}

std::optional<Buffer> WithoutMarkedSecrets(const Codec& codec, const Record& record) {
  ByteReader in(record.payload);
  const MessageType* type = codec.TakeType(record.context(), in);
  if (type == nullptr || !type->holds_secrets) return std::nullopt;

  const Inspection message = codec.Inspect(record.context(), record.payload, Codec::Detail::kSpans);
  // What does not fit a borrowed layout may be another packet altogether, so it is not blanked
  // whole. It may also be this packet with one more field, so it loses the secrets that were read.
  const bool is_decoded = message.outcome < Outcome::kOpaque;
  if (!is_decoded && !record.context().is_borrowed) {
    return BlankedFrom(in.offset() + type->bytes_never_blanked, record.payload);
  }

  Buffer blanked = ToBuffer(record.payload);
  for (const FieldSpan& span : message.spans) {
    if (span.mark != Mark::kSecret || span.content.empty()) continue;
    const uint8_t filler = span.content_kind == ContentKind::kUtf8 ? '*' : 0;
    std::ranges::fill(MessageCopy{record.payload, blanked}.At(span.content), filler);
  }
  return blanked;
}

}  // namespace wiretape
