// The rules for Bedrock traffic.
#pragma once

#include "conformance/minecraft/link_rules.h"

namespace wiretape::bedrock {

inline constexpr Rule kRepeatedKey{"entity/repeated-key", Severity::kWarning,
                                   "A key appears twice in one list of actor data."};
inline constexpr Rule kKeyChangedType{"entity/key-changed-type", Severity::kWarning,
                                      "A data key changes its type while its entity lives."};
inline constexpr Rule kWrongKeyType{"entity/wrong-key-type", Severity::kWarning,
                                    "A data key has another type than real servers give it."};
inline constexpr Rule kUnknownLinkType{"entity/unknown-link-type", Severity::kWarning,
                                       "A link has a type above 2."};

inline constexpr std::array kRules = {&kRepeatedKey,         &kKeyChangedType,
                                      &kWrongKeyType,        &minecraft::kUnlistedPacket,
                                      &kUnknownLinkType,     &minecraft::kUnknownEntity,
                                      &minecraft::kIdInUse,  &minecraft::kRidingCycle,
                                      &minecraft::kNotFinite};

extern const RuleBook kRuleBook;

}  // namespace wiretape::bedrock
