// For tests: scripted traffic, shown as `dump` would show it.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "core/names/message_text.h"
#include "core/protocol/record_decoder.h"
#include "core/testing/script.h"

namespace wiretape {

// It has one protocol, and one directory that is told of every message.
class NamedTraffic {
 public:
  NamedTraffic(const Protocol& protocol, int version)
      : protocols_({protocol}),
        script_(protocols_, {.protocol = std::string(protocol.name()), .version = version}) {}

  // Each adds a record, as Script does, and returns its message in words.
  std::string Send(std::string_view from, std::string_view to, std::string_view message,
                   std::string_view fields, std::string_view more = "{}") {
    script_.Send(from, to, message, fields, more);
    return NoteLast();
  }
  std::string Line(std::string_view line) {
    script_.Line(line);
    return NoteLast();
  }
  std::string ToClient(std::string_view message, std::string_view fields) {
    return Send("server:s", "client:c", message, fields);
  }

  // On the link of the last message.
  std::string TitleOf(EntityId id) { return directory_.TitleOf(*last().link, id); }
  std::string StateInWords(const Value& entity) {
    return FieldsInWords(entity, ExplainState(directory_, *last().link, entity));
  }

  Value NamesInLast() {
    const Record record = last();
    return NamesInMessage(directory_, record, decoder_.Decode(record));
  }

  const ProtocolList& protocols() const { return protocols_; }
  const Script& script() const { return script_; }

 private:
  Record last() const { return script_.records().back().view(); }

  std::string NoteLast() {
    const Record record = last();
    const Message* message = record.is_message() ? &decoder_.Decode(record) : nullptr;
    directory_.Note(record, message);
    if (message == nullptr) return "";
    return MessageInWords(directory_, record, *message,
                          InspectRecord(protocols_, record, Codec::Detail::kSpans));
  }

  ProtocolList protocols_;
  Script script_;
  RecordDecoder decoder_{protocols_};
  Directory directory_{protocols_};
};

}  // namespace wiretape
