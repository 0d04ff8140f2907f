// Builds the conformance suite: cases from other implementations' vectors, cases generated from the
// layouts, and those that each protocol adds in its SuitePart.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "conformance/suite/case.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

// It rises whenever a case is added or changed.
constexpr int kSuiteVersion = 2;

// 16 hex digits that depend on each case's name, level, requests and right answers. Two
// certificates with one digest were earned on the same cases.
std::string DigestOf(std::span<const Case> cases);

// The cases within a scope. All decoding comes before any encoding, so that no request shows the
// answer to a later one. Each case depends only on its name and the seed, so it is the same in any
// scope that has it. The scope's versions must be known ones; an unknown protocol is an error.
Result<std::vector<Case>> BuildSuite(const ProtocolList& protocols, const Scope& scope,
                                     uint64_t seed);

}  // namespace wiretape
