#include "recorder/redact/credentials.h"

#include "recorder/flows/recorder.h"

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
  // With borrowed layouts, what does not fit is most likely another packet altogether.
  if (message.outcome >= Outcome::kOpaque && record.context().is_borrowed) return std::nullopt;
  if (message.outcome >= Outcome::kOpaque)
    return BlankedFrom(in.offset() + type->bytes_never_blanked, record.payload);
  Buffer blanked = ToBuffer(record.payload);
  for (const FieldSpan& span : message.spans) {
    if (span.mark != Mark::kSecret || span.content.empty()) continue;
    std::fill_n(blanked.begin() + (span.content.data() - record.payload.data()),
                span.content.size(), span.content_kind == ContentKind::kUtf8 ? '*' : 0);
  }
  return blanked;
}

}  // namespace wiretape
