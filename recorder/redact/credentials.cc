#include "recorder/redact/credentials.h"

#include <set>
#include <vector>

#include "recorder/flows/recorder.h"
#include "recorder/redact/message_copy.h"

namespace wiretape {

namespace {

void BlankSecretSpans(const Codec& codec, const Inspection& message, size_t end,
                      MessageCopy bytes) {
  for (const FieldSpan& span : message.spans) {
    if (span.mark != Mark::kSecret || span.offset >= end) continue;
    const bool is_number = codec.traits().is_loaded && span.content_kind == ContentKind::kNumbers;
    const ByteView secret =
        is_number ? bytes.original.subspan(span.offset, span.size) : span.content;
    std::ranges::fill(bytes.At(secret), span.content_kind == ContentKind::kUtf8 ? '*' : 0);
  }
}

// Of a loaded protocol: the versions and the direction that the sender may have written in, other
// than the link's. Each has secrets, in a layout that none of the others has.
std::vector<Context> OtherContextsOf(const Codec& codec, const Record& record) {
  const Context own = record.context();
  const auto type_in = [&](Context context) {
    ByteReader in(record.payload);
    return codec.TakeType(context, in);
  };
  const MessageType* own_type = type_in(own);
  std::set<const Layout*> layouts = {own_type != nullptr ? own_type->layout : nullptr};
  std::vector<Context> contexts;
  for (const int version : codec.traits().versions) {
    const bool may_be_writer =
        own_type == nullptr ||
        (version > own.version && codec.PromisesTolerance(*own_type, version, own.version));
    for (const bool from_client : {false, true}) {
      if (!may_be_writer || (own_type != nullptr && from_client != own.from_client)) continue;
      const Context context{.version = version, .from_client = from_client};
      const MessageType* type = type_in(context);
      if (type != nullptr && type->holds_secrets && layouts.insert(type->layout).second)
        contexts.push_back(context);
    }
  }
  return contexts;
}

std::optional<Buffer> WithoutSecretsOfLoaded(const Codec& codec, const Record& record) {
  const std::vector<Context> others = OtherContextsOf(codec, record);
  const Context context = codec.Knows(record.context().version)
                              ? record.context()
                              : record.context().At(codec.traits().reference_version);
  ByteReader in(record.payload);
  const MessageType* type = codec.TakeType(context, in);
  if (type != nullptr && !type->holds_secrets && others.empty()) return std::nullopt;

  // Where reading stops, the secrets behind that place cannot be found.
  const Inspection message = codec.Inspect(context, record.payload, Codec::Detail::kSpans);
  size_t end = record.payload.size();
  if (type == nullptr && message.outcome == Outcome::kMalformed) end = message.problem.offset + 1;
  const bool is_of_the_link = context.version == record.context().version;
  if (type != nullptr && type->holds_secrets && message.outcome >= Outcome::kOpaque &&
      is_of_the_link)
    end = in.offset();
  Buffer blanked = ToBuffer(record.payload);
  BlankSecretSpans(codec, message, end, {record.payload, blanked});
  for (const Context other : others) {
    const Inspection reading = codec.Inspect(other, record.payload, Codec::Detail::kSpans);
    if (reading.outcome < Outcome::kOpaque || !is_of_the_link)
      BlankSecretSpans(codec, reading, end, {record.payload, blanked});
  }
  return BlankedFrom(end, blanked);
}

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
  const Protocol* protocol = protocols.Of(*record.link);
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
  const Codec::Traits& traits = codec.traits();
  if (traits.is_loaded)
    return traits.has_secrets ? WithoutSecretsOfLoaded(codec, record) : std::nullopt;
  const Context context = record.context();
  ByteReader in(record.payload);
  const MessageType* type = codec.TakeType(context, in);
  if (type == nullptr || !type->holds_secrets) return std::nullopt;
  const Inspection message = codec.Inspect(context, record.payload, Codec::Detail::kSpans);

  // What does not fit a borrowed layout may be another packet altogether, so it is not blanked
  // whole. It may also be this packet with one more field, so it loses the secrets that were read.
  const bool is_decoded = message.outcome < Outcome::kOpaque;
  if (!is_decoded && !context.is_borrowed)
    return BlankedFrom(in.offset() + type->bytes_never_blanked, record.payload);
  Buffer blanked = ToBuffer(record.payload);
  BlankSecretSpans(codec, message, blanked.size(), {record.payload, blanked});
  return blanked;
}

}  // namespace wiretape
