// The fields of a message that has been decoded, for callers that cannot afford an Inspection.
// Each function takes a message that has a body, and the context that it was decoded in.
#pragma once

#include <string_view>

#include "core/codec/message.h"
#include "core/value/json_writer.h"
#include "core/wire/visitor.h"

namespace wiretape {

// A job that only looks at a decoded message.
class FieldViewer : public Visitor {
 public:
  FieldViewer(Context context, Arena& arena) : Visitor(context, arena) {}

  void View(const Message& message) {
    // Describe takes the struct by reference for every job, and this one leaves it alone.
    message.type->layout->visit(*this, const_cast<void*>(message.body));
  }

 private:
  bool FillsStruct() const final { return false; }
};

// Writes what an Inspection has as its `fields`.
void WriteFields(Context context, const Message& message, JsonWriter& json);

// Whether one of those fields, at the top level, is a list of that name.
bool HasList(Context context, const Message& message, std::string_view name);

}  // namespace wiretape
