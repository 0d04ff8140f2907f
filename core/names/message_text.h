// A message or a state's entity on one line, with names in place of numbers. All is safe to print.
#pragma once

#include <optional>
#include <string>

#include "core/names/explanation.h"

namespace wiretape {

// "zombie 11 (Daisy), health 20, baby, position=[1, 64, 0]". If nothing has a name, it is what
// Summarize gives.
std::string FieldsInWords(Value fields, const Explanation& explanation);

// The message's name, its fields and any problem. The inspection must have spans. With `only`, it
// leaves out the parts of a batch and the entries of a list that are about other entities.
std::string MessageInWords(Directory& directory, const Record& record, const Message& message,
                           const Inspection& inspection, std::optional<EntityId> only = {});

}  // namespace wiretape
