// Turns a schema into the layouts of one version, and checks what it means.
#pragma once

#include <cstdint>
#include <deque>

#include "core/base/result.h"
#include "core/schema/type_compiler.h"

namespace wiretape::schema {

constexpr int64_t kMaxMessageId = UINT32_MAX;

// An error names the place of the first mistake, and the version in which it is one.
Result<Program> Compile(const Schema& schema, int version, Natives natives = {},
                        size_t max_bytes = SIZE_MAX);

// Compiles every version. It also refuses an override, a mark or a case that no version has a use
// for, since that is how a misspelt name shows.
Status Validate(const Schema& schema, Natives natives = {});

// The same for a user's schema, whose programs it returns in the order of their versions. Together
// they may take `max_bytes`.
Result<std::deque<Program>> CompileAll(const Schema& schema, size_t max_bytes);

}  // namespace wiretape::schema
