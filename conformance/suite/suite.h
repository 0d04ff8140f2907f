// The conformance suite.
#pragma once

#include "conformance/suite/case.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

// It rises whenever a case is added or changed.
constexpr int kSuiteVersion = 2;

std::string SuiteDigest();

// The cases within a scope. All decoding comes before any encoding, so that no request shows the
// answer to a later one.
Result<std::vector<Case>> BuildSuite(const ProtocolList& protocols, const Scope& scope,
                                     uint64_t seed);

}  // namespace wiretape
