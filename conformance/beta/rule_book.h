// The rules for Beta traffic.
#pragma once

#include "conformance/minecraft/link_rules.h"

namespace wiretape::beta {

inline constexpr Rule kUnknownPacket{"wire/unknown-packet", Severity::kError,
                                     "A packet has an id that does not exist in its direction."};
inline constexpr Rule kHalfSentinel{"entity/half-sentinel", Severity::kError,
                                    "Only one of a client's two heights is -999."};
inline constexpr Rule kSentinelOnFoot{"entity/sentinel-before-riding", Severity::kError,
                                      "A client sends -999 before it was ever given a vehicle."};
inline constexpr Rule kSentinelOutOfStep{"entity/sentinel-out-of-step", Severity::kWarning,
                                         "After echoing the server's position, a client sends -999 "
                                         "on foot, or a position while riding."};
inline constexpr Rule kBadStance{
    "entity/stance-out-of-range", Severity::kWarning,
    "A player's eyes are not between 0.1 and 1.65 blocks above the feet."};

inline constexpr std::array kRules = {&kUnknownPacket,      &kHalfSentinel,
                                      &kSentinelOnFoot,     &kSentinelOutOfStep,
                                      &kBadStance,          &minecraft::kUnknownEntity,
                                      &minecraft::kIdInUse, &minecraft::kIndexChangedType,
                                      &minecraft::kTooFast};

extern const RuleBook kRuleBook;

}  // namespace wiretape::beta
