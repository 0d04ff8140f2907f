// The rules for Bedrock traffic.
#pragma once

#include <array>
#include <memory>

#include "conformance/check/rule_book.h"
#include "conformance/minecraft/link_rules.h"

namespace wiretape::bedrock {

// All of Bedrock's rules are warnings, because its client skips what it cannot apply.

// Only one of the two values survives, and implementations that read the list into a map need not
// agree on which.
inline constexpr Rule kRepeatedKey{"entity/repeated-key", Severity::kWarning,
                                   "A key appears twice in one list of actor data."};

// An entity keeps one type for each key, so the client cannot use one of the two values.
inline constexpr Rule kKeyChangedType{"entity/key-changed-type", Severity::kWarning,
                                      "A data key changes its type while its entity lives."};

// The client cannot use the value, so the name, scale or flag that the server meant never shows.
inline constexpr Rule kWrongKeyType{"entity/wrong-key-type", Severity::kWarning,
                                    "A data key has another type than real servers give it."};

// The types are 0 to dismount, 1 to steer and 2 to ride along. With any other, the rider stays
// where it was.
inline constexpr Rule kUnknownLinkType{"entity/unknown-link-type", Severity::kWarning,
                                       "A link has a type above 2."};

inline constexpr std::array kRules = {
    &kRepeatedKey,         &kKeyChangedType, &kWrongKeyType,       &minecraft::kUnlistedPacket,
    &kUnknownLinkType,     &kUnknownEntity,  &minecraft::kIdInUse, &minecraft::kRidingCycle,
    &minecraft::kNotFinite};

// The rules for one input. `findings` must outlive them.
std::unique_ptr<Rules> MakeRules(Findings& findings, const minecraft::RuleLimits& limits);

// The part that the list of protocols points to. It has the default limits.
extern const RuleBook kRuleBook;

}  // namespace wiretape::bedrock
