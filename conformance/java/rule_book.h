// The rules for Java Edition traffic.
#pragma once

#include "conformance/minecraft/link_rules.h"

namespace wiretape::java {

inline constexpr Rule kBundleTooLong{"wire/bundle-too-long", Severity::kError,
                                     "A bundle holds more than 4096 packets."};
inline constexpr Rule kRepeatedIndex{"entity/repeated-index", Severity::kError,
                                     "An index appears twice in one list of metadata."};
inline constexpr Rule kWrongIndexType{
    "entity/wrong-index-type", Severity::kError,
    "A metadata index of every entity, or of a living one or a player, has the wrong type."};
inline constexpr Rule kBadPassengers{"entity/bad-passengers", Severity::kError,
                                     "A list of passengers repeats one, or holds the vehicle."};

inline constexpr std::array kRules = {&kBundleTooLong,
                                      &kRepeatedIndex,
                                      &kWrongIndexType,
                                      &kBadPassengers,
                                      &minecraft::kUnknownEntity,
                                      &minecraft::kIdInUse,
                                      &minecraft::kRidingCycle,
                                      &minecraft::kNotFinite,
                                      &minecraft::kIndexChangedType,
                                      &minecraft::kTooFast};

RuleBook GetRuleBook();

}  // namespace wiretape::java
