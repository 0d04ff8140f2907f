// The fields of a struct that is already filled.
#pragma once

#include "core/wire/visitor.h"

namespace wiretape {

// `describe` visits one field, whose value is returned.
Value ShowField(Context context, FunctionRef<void(Visitor&)> describe);

}  // namespace wiretape
