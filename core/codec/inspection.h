// What Codec::Inspect makes of a message.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/bytes.h"
#include "core/codec/message.h"
#include "core/value/value.h"
#include "core/visitors/inspector.h"

namespace wiretape {

// A message in full, for showing. It points into the message's bytes.
struct Inspection {
  Outcome outcome = Outcome::kOpaque;
  const MessageType* type = nullptr;  // Null for an unknown id or version.
  std::optional<uint32_t> header;     // If it holds more than the id.
  Value fields;  // Null without a layout. After a failure, those that precede it.
  Opacity opacity = Opacity::kNoLayout;  // Why, if the outcome is kOpaque.
  ByteView tail;                         // The bytes after the last field.
  std::vector<FieldSpan> spans;          // Empty unless Detail::kSpans was asked for.
  Problem problem;                       // Unless the outcome is kOk.
  Value game;                            // What a GameValues makes of its blob, or null.
  std::vector<Inspection> parts;         // The messages inside it, if it is a batch.
  size_t offset = 0;                     // Of a part, within its batch.
};

// Visits the spans in wire order, with those of each part in place of its bytes.
void ForEachFlatSpan(const Inspection& inspection, FunctionRef<void(const FieldSpan&)> visit);

}  // namespace wiretape
