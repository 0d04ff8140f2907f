#include "recorder/redact/credentials.h"

namespace wiretape {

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
