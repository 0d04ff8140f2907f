// For jobs that read their input more than once.
#pragma once

#include <memory>

#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/record/record_source.h"

namespace wiretape {

// Each call yields the same records, from the start.
using Reopen = FunctionRef<Result<std::unique_ptr<RecordSource>>()>;

// Makes one pass over a newly opened source.
template <typename Visit>
Status ForEachRecord(Reopen reopen, Visit visit) {
  const Result<std::unique_ptr<RecordSource>> source = reopen();
  if (!source) return Forward(source);
  return ForEachRecord(**source, visit);
}

}  // namespace wiretape
