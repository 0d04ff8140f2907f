// The conformance suite.
#pragma once

#include "conformance/suite/case.h"

namespace wiretape {

// It rises whenever a case is added or changed.
constexpr int kSuiteVersion = 2;

std::string SuiteDigest();

// The cases within a scope. All decoding comes before any encoding, so that no request shows the
// answer to a later one.
std::vector<Case> BuildSuite(const Scope& scope, uint64_t seed);

}  // namespace wiretape
