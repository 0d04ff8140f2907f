// The path under which the public headers promise `Value`. Code in this repository includes
// core/value/value.h.
#pragma once

#include "core/value/value.h"  // IWYU pragma: export
