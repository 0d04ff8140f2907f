// The rules for Java Edition traffic.
#pragma once

#include "conformance/minecraft/link_rules.h"

namespace wiretape::java {

// The client disconnects.
inline constexpr Rule kBundleTooLong{"wire/bundle-too-long", Severity::kError,
                                     "A bundle holds more than 4096 packets."};

// The client holds back all that follows, and so stalls.
inline constexpr Rule kBundleNotClosed{
    "wire/bundle-not-closed", Severity::kWarning,
    "A bundle stays open for longer than the tick that it is meant for."};

inline constexpr Rule kRepeatedIndex{"entity/repeated-index", Severity::kError,
                                     "An index appears twice in one list of metadata."};

// A vanilla client disconnects.
inline constexpr Rule kWrongIndexType{
    "entity/wrong-index-type", Severity::kError,
    "A metadata index has another type than the entity's kind gives it."};

// These two are warnings because mods add indices and kinds.
inline constexpr Rule kUnknownIndex{"entity/unknown-index", Severity::kWarning,
                                    "The entity's kind has no metadata at that index."};
inline constexpr Rule kUnknownType{"entity/unknown-type", Severity::kWarning,
                                   "A spawn has a type that is no kind of entity in its version."};

inline constexpr Rule kBadPassengers{"entity/bad-passengers", Severity::kError,
                                     "A list of passengers repeats one, or holds the vehicle."};

// The client takes a player's name and skin from the list, and without them shows no one.
inline constexpr Rule kPlayerWithoutInfo{
    "entity/player-without-info", Severity::kWarning,
    "A player spawns whom no player_info has added, and so stays invisible."};

inline constexpr std::array kRules = {&kBundleTooLong,
                                      &kBundleNotClosed,
                                      &kRepeatedIndex,
                                      &kWrongIndexType,
                                      &kUnknownIndex,
                                      &kUnknownType,
                                      &kBadPassengers,
                                      &kPlayerWithoutInfo,
                                      &minecraft::kUnlistedPacket,
                                      &minecraft::kUnknownEntity,
                                      &minecraft::kIdInUse,
                                      &minecraft::kUuidInUse,
                                      &minecraft::kRidingCycle,
                                      &minecraft::kNotFinite,
                                      &minecraft::kIndexChangedType,
                                      &minecraft::kTooFast};

extern const RuleBook kRuleBook;

}  // namespace wiretape::java
