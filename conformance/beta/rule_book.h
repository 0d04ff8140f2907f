// The rules for Beta traffic.
#pragma once

#include <array>
#include <memory>

#include "conformance/check/rule_book.h"
#include "conformance/minecraft/link_rules.h"

namespace wiretape::beta {

// Beta's packets have no lengths, so the receiver cannot find the next one, and the connection is
// lost.
inline constexpr Rule kUnknownPacket{"wire/unknown-packet", Severity::kError,
                                     "A packet has an id that does not exist in its direction."};

// A riding client sends -999, the sentinel, for both heights, to say that x and z are no position.
// With only one, the server takes the packet for a move to an impossible place.
inline constexpr Rule kHalfSentinel{"entity/half-sentinel", Severity::kError,
                                    "Only one of a client's two heights is -999."};

// The client says that it rides, so the server gets no position for a player who is on foot.
inline constexpr Rule kSentinelOnFoot{"entity/sentinel-before-riding", Severity::kError,
                                      "A client sends -999 before it was ever given a vehicle."};

// The two ends disagree about whether the player rides, and so about where the player is. It is a
// warning because a player who stands still can seem to echo the server's position early.
inline constexpr Rule kSentinelOutOfStep{"entity/sentinel-out-of-step", Severity::kWarning,
                                         "After echoing the server's position, a client sends -999 "
                                         "on foot, or a position while riding."};

// The server is reported to kick a player for such a stance. The usual cause is that the two
// heights swap places between the directions. It is a warning because the bounds are unconfirmed.
inline constexpr Rule kBadStance{
    "entity/stance-out-of-range", Severity::kWarning,
    "A player's eyes are not between 0.1 and 1.65 blocks above the feet."};

inline constexpr std::array kRules = {
    &kUnknownPacket,     &kHalfSentinel,  &kSentinelOnFoot,     &kSentinelOutOfStep,
    &kBadStance,         &kUnknownEntity, &minecraft::kIdInUse, &minecraft::kIndexChangedType,
    &minecraft::kTooFast};

// The rules for one input. `findings` must outlive them.
std::unique_ptr<Rules> MakeRules(Findings& findings, const minecraft::RuleLimits& limits);

// The part that the list of protocols points to. It has the default limits.
extern const RuleBook kRuleBook;

}  // namespace wiretape::beta
