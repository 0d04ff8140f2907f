// A comparison of two versions, for people and for programs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conformance/compat/compat.h"
#include "conformance/report/junit.h"
#include "core/base/palette.h"
#include "core/value/value.h"

namespace wiretape::compat {

// "compatible", "breaking", or "inconclusive" if nothing breaks but something was not compared.
std::string_view OutcomeOf(const Comparison& comparison);

// A table for each pair of versions, then each break with its witness. It is safe to print.
std::string CompatText(const Comparison& comparison, Palette palette = {});

Value CompatJson(const Comparison& comparison);

// A suite for each pair of versions, with a case for each message, direction and reader.
std::vector<JunitSuite> CompatJunit(const Comparison& comparison);

}  // namespace wiretape::compat
