// The rules for Java Edition traffic.
#pragma once

#include <array>
#include <memory>

#include "conformance/check/rule_book.h"
#include "conformance/minecraft/link_rules.h"

namespace wiretape::java {

// The client must hold a whole bundle before it applies any of it, and disconnects rather than hold
// more.
inline constexpr Rule kBundleTooLong{"wire/bundle-too-long", Severity::kError,
                                     "A bundle holds more than 4096 packets."};

// The client holds back all that follows, and so stalls.
inline constexpr Rule kBundleNotClosed{
    "wire/bundle-not-closed", Severity::kWarning,
    "A bundle stays open for longer than the tick that it is meant for."};

// A server keeps one value for each index, so a repeat means that it mixed up two fields. The
// client keeps the later value, and the earlier one is lost.
inline constexpr Rule kRepeatedIndex{"entity/repeated-index", Severity::kError,
                                     "An index appears twice in one list of metadata."};

// A vanilla client disconnects. The usual cause is a table of indices from another version.
inline constexpr Rule kWrongIndexType{
    "entity/wrong-index-type", Severity::kError,
    "A metadata index has another type than the entity's kind gives it."};

// A vanilla client has no field to put the value in. It is a warning because mods add indices.
inline constexpr Rule kUnknownIndex{"entity/unknown-index", Severity::kWarning,
                                    "The entity's kind has no metadata at that index."};

// A vanilla client cannot create the entity that the server means. It is a warning because mods add
// kinds.
inline constexpr Rule kUnknownType{"entity/unknown-type", Severity::kWarning,
                                   "A spawn has a type that is no kind of entity in its version."};

// A passenger's place in the list is its seat, and no entity can have two seats or sit on itself.
inline constexpr Rule kBadPassengers{"entity/bad-passengers", Severity::kError,
                                     "A list of passengers repeats one, or holds the vehicle."};

// The client takes a player's name and skin from the list, and without them shows no one.
inline constexpr Rule kPlayerWithoutInfo{
    "entity/player-without-info", Severity::kWarning,
    "A player spawns whom no player_info has added, and so stays invisible."};

inline constexpr std::array kRules = {
    &kBundleTooLong,          &kBundleNotClosed,      &kRepeatedIndex,
    &kWrongIndexType,         &kUnknownIndex,         &kUnknownType,
    &kBadPassengers,          &kPlayerWithoutInfo,    &minecraft::kUnlistedPacket,
    &kUnknownEntity,          &minecraft::kIdInUse,   &minecraft::kUuidInUse,
    &minecraft::kRidingCycle, &minecraft::kNotFinite, &minecraft::kIndexChangedType,
    &minecraft::kTooFast};

// The rules for one input. `findings` must outlive them.
std::unique_ptr<Rules> MakeRules(Findings& findings, const minecraft::RuleLimits& limits);

// The part that the list of protocols points to. It has the default limits.
extern const RuleBook kRuleBook;

}  // namespace wiretape::java
