// Turns a schema into the layouts of one version, and checks what it means.
#pragma once

#include <cstdint>

#include "core/base/result.h"
#include "core/schema/type_compiler.h"

namespace wiretape::schema {

constexpr int64_t kMaxMessageId = 65'535;

// An error names the place of the first mistake, and the version in which it is one.
Result<Program> Compile(const Schema& schema, int version, Natives natives = {});

// Compiles every version. It also refuses an override, a mark or a case that no version has a use
// for, since that is how a misspelt name shows.
Status Validate(const Schema& schema, Natives natives = {});

}  // namespace wiretape::schema
