// The rules for a protocol that a user's schema defines. They follow from its marks.
#pragma once

#include <memory>
#include <vector>

#include "conformance/check/rule_book.h"
#include "core/loaded/codec.h"

namespace wiretape::loaded {

// Those that traffic of this schema could break, beyond the ones that hold in every protocol.
std::vector<const Rule*> RulesThatApply(const LoadedCodec& codec);

// A RuleBook::make_for. The codec must be a LoadedCodec.
std::unique_ptr<Rules> MakeRules(const Codec& codec, Findings& findings);

}  // namespace wiretape::loaded
