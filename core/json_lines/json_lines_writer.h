// Writes the text form of a trace. docs/json-lines.md is the specification.
//
//   writer.Start(record);
//   if (record.is_message()) writer.AddMessage(protocols, record, message);
//   Print(writer.Finish());
#pragma once

#include <string_view>

#include "core/codec/codec.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "core/value/json_writer.h"
#include "core/value/value.h"

namespace wiretape {

// Makes one line at a time. Reuse it, to keep its memory.
class LineWriter {
 public:
  // Starts a line with everything that JsonLinesReader needs to make the same record.
  void Start(const Record& record);

  // Adds `message`, `status`, `fields` and what goes with them.
  void AddInspection(const Inspection& inspection);

  // The same for the record's decoded message, and many times as fast where that is sound.
  void AddMessage(const ProtocolList& protocols, const Record& record, const Message& message);

  // Does nothing if the value is null.
  void Add(std::string_view key, const Value& value);

  // The line with its line feed. It lasts until the next Start.
  std::string_view Finish();

 private:
  void AddIfKnown(std::string_view key, std::string_view text);
  void AddSoundMessage(Context context, const Message& message);

  JsonWriter json_;
};

}  // namespace wiretape
