// The cases of the operation "describe": one field gets a value that nothing else has, and that
// value is sought in whatever the testee makes of the message.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/suite/case.h"
#include "conformance/suite/suite_part.h"
#include "core/base/random.h"
#include "core/codec/codec.h"

namespace wiretape {

// A canonical message in which one field has a distinctive value.
struct DistinctiveVariant {
  std::string name;  // Such as "link.rider_id-positive".
  Buffer bytes;
  Sought sought;
  Grade grade;
};

// Variants for each number and each text of the models, which are messages of one type. A number
// fills its field's width with bytes that all differ, so that it changes if it is read with another
// width, sign, byte order or zigzag. `random_for` gives the numbers for a variant's name.
std::vector<DistinctiveVariant> DistinctiveVariants(
    const Codec& codec, Context context, const SuitePart& part, std::span<const Buffer> models,
    FunctionRef<Random(std::string_view)> random_for);

}  // namespace wiretape
