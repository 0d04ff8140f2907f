// Finds the fields of a message that may say something about a person.
#pragma once

#include <string_view>
#include <vector>

#include "core/codec/inspection.h"
#include "core/codec/message.h"

namespace wiretape {

// Text, a blob or a UUID that is not empty, or a number that is marked as personal.
struct PrivateField {
  std::string_view name;  // An item of a list has that of the list.
  ContentKind content_kind;
  Mark mark;
  ByteView bytes;  // Within the message. Those of text or a blob leave out its length.
};

// Each replaces `fields` with those of one message that is no batch, in wire order. This one takes
// any message that was inspected with its spans, and the names last as long as the inspection.
void FindPrivateFields(const Message& unit, const Inspection& inspection,
                       std::vector<PrivateField>& fields);

// This one is many times as fast, and takes a message that has a body. It returns false if that has
// a personal number, since only an inspection knows where a number lies.
bool FindPrivateFields(Context context, const Message& unit, std::vector<PrivateField>& fields);

}  // namespace wiretape
