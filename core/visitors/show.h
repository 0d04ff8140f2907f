// The fields of a struct that is already filled.
#pragma once

#include <optional>

#include "core/base/function_ref.h"
#include "core/value/value.h"
#include "core/wire/visitor.h"

namespace wiretape {

// `describe` visits one field, whose value is returned as JSON has it; null if it visits none.
Value ShowField(Context context, FunctionRef<void(Visitor&)> describe);

// The same, where `show_leaf` says what stands for each leaf, or that it is left out.
using ShowLeaf = FunctionRef<std::optional<Value>(const AnyLeaf&, Hint)>;
Value ShowField(Context context, FunctionRef<void(Visitor&)> describe, ShowLeaf show_leaf);

}  // namespace wiretape
