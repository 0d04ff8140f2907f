// The fields of a struct that is already filled.
#pragma once

#include "core/base/function_ref.h"
#include "core/value/value.h"
#include "core/wire/visitor.h"

namespace wiretape {

// `describe` visits one field, whose value is returned as JSON has it; null if it visits none.
Value ShowField(Context context, FunctionRef<void(Visitor&)> describe);

}  // namespace wiretape
