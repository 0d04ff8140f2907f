// Which fields differ between two statements that stand for one another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/diff/agreement.h"
#include "core/value/value.h"

namespace wiretape::diff {

struct FieldChange {
  std::string path;
  Both<std::optional<Value>> values;  // Nothing for a side that lacks the field.
  bool is_reference = false;          // As in Example.
};

// In wire order. If only one of the two decodes, the change is in "outcome". A group of fields that
// one side lacks is one change. It may find none, since it goes by the values as people see them,
// and not by how they were spelt. The fields that agree are accepted.
std::vector<FieldChange> ChangesBetween(Both<Side*> sides, Agreement& agreement,
                                        Both<Statement*> statements);

// The first few fields as an object, by path.
Value FirstFields(const FieldList& list);

}  // namespace wiretape::diff
