// The rules for Nebula traffic.
#pragma once

#include <array>

#include "conformance/check/rule_book.h"

namespace wiretape::nebula {

inline constexpr Rule kWrongDirection{"wire/wrong-direction", Severity::kError,
                                      "A message goes between roles that never exchange it."};
inline constexpr Rule kBeforeHello{
    "wire/before-hello", Severity::kError,
    "A reliable message precedes its sender's Hello on a link whose opening was recorded."};
inline constexpr Rule kUnknownMessage{"wire/unknown-message", Severity::kWarning,
                                      "A message has an id that its link's version lacks."};

inline constexpr Rule kVersionMismatch{
    "compat/version-mismatch", Severity::kWarning,
    "Two servers greet each other with different versions, so the link will be refused."};

inline constexpr Rule kBackwards{
    "epoch/backwards", Severity::kError,
    "Within one life of an entity, a worker's epoch falls on one link and delivery class."};
inline constexpr Rule kStaleRelayed{
    "epoch/stale-relayed", Severity::kError,
    "A gateway sends a client a lower epoch than it already has, so it applied a stale message."};
inline constexpr Rule kSplitBrain{"epoch/split-brain", Severity::kError,
                                  "Two workers hold an entity at the same epoch."};
inline constexpr Rule kDuplicateTransfer{"epoch/duplicate-transfer", Severity::kError,
                                         "An entity is transferred twice at the same new epoch."};
inline constexpr Rule kTransferWithoutAuthority{
    "epoch/transfer-without-authority", Severity::kError,
    "A worker transfers an entity from an epoch that was another worker's."};
inline constexpr Rule kSentAfterTransfer{
    "epoch/sent-after-transfer", Severity::kError,
    "In a capture taken at a worker, it goes on publishing an entity that it has handed over.",
    true};
inline constexpr Rule kTransferMismatch{"epoch/transfer-mismatch", Severity::kError,
                                        "A transfer's new_epoch differs from entity.epoch."};
inline constexpr Rule kEpochTooLow{
    "epoch/too-low", Severity::kError,
    "A transfer's new_epoch is below 2, or a worker's spawn has epoch 0."};
inline constexpr Rule kPossibleReuse{
    "epoch/possible-reuse", Severity::kWarning,
    "Epochs conflict, but a restart, a despawn or a gap means that the id may have a new life."};
inline constexpr Rule kLateSpawn{
    "epoch/late-spawn", Severity::kWarning,
    "A former owner's spawn arrives after the despawn, and brings the entity back."};
inline constexpr Rule kDespawnAtZero{
    "epoch/despawn-at-zero", Severity::kWarning,
    "A despawn has epoch 0, which a receiver that holds the entity ignores."};

inline constexpr Rule kAuthorityTaken{
    "authority/lost-to-ghost-spawn", Severity::kWarning,
    "A GhostSpawn takes authority from a worker that never handed it over."};
inline constexpr Rule kZeroNetId{"authority/zero-net-id", Severity::kError,
                                 "A worker's spawn or transfer has net id 0."};
inline constexpr Rule kWrongReceiver{
    "authority/wrong-receiver", Severity::kError,
    "A transfer's owner_worker_index is not its receiver's index."};
inline constexpr Rule kSenderNotGhost{"authority/sender-not-ghost", Severity::kError,
                                      "A transfer's ghost_workers lacks its sender."};
inline constexpr Rule kViewFromWorker{"authority/view-from-worker", Severity::kError,
                                      "A worker sends a view_seq other than 0."};
inline constexpr Rule kOwnerAndDriver{"authority/owner-and-driver", Severity::kError,
                                      "An entity has both an owner and a driver."};
inline constexpr Rule kSessionWithoutOwner{
    "authority/session-without-owner", Severity::kError,
    "An entity without an owner has claims or session fields."};
inline constexpr Rule kCohesionSplit{
    "authority/cohesion-split", Severity::kWarning,
    "A handover leaves the members of a cohesion group on different workers."};
inline constexpr Rule kUnannounced{
    "authority/unannounced-transfer", Severity::kWarning,
    "A transfer's receiver goes on sending, but never mentions the entity."};
inline constexpr Rule kAudienceFell{"authority/audience-generation-fell", Severity::kWarning,
                                    "A worker's audience generation for an entity falls."};
inline constexpr Rule kOrphanForgotten{
    "authority/orphan-forgotten", Severity::kWarning,
    "A transfer calls a departed player connected, and the pawn outlives its grace."};
inline constexpr Rule kReclaimGrew{
    "authority/reclaim-time-grew", Severity::kWarning,
    "An orphan's remaining grace grows from one handover to the next."};

inline constexpr Rule kAudienceLeak{"privacy/audience", Severity::kError,
                                    "A client is sent an audience or an audience generation."};
inline constexpr Rule kClaimsLeak{"privacy/claims", Severity::kError,
                                  "A spawn for a client or a gateway holds the owner's claims."};
inline constexpr Rule kChunkLeak{
    "privacy/restricted-chunk", Severity::kError,
    "Behaviour state reaches a gateway or a client outside its audience."};
inline constexpr Rule kOtherClient{
    "privacy/other-client", Severity::kError,
    "A client is sent OwnerState, or a targeted RPC, that names another client."};
inline constexpr Rule kServerOnly{
    "privacy/server-only", Severity::kError,
    "A client is sent a message, or the takes_riders tail, that is only for servers."};

inline constexpr Rule kSceneObjectTwice{"entity/scene-object-twice", Severity::kWarning,
                                        "Two live entities are bound to one scene object."};
inline constexpr Rule kVariablesLost{
    "entity/variables-lost", Severity::kWarning,
    "A client is left with other variables than the worker last sent its gateway."};
inline constexpr Rule kRidersOutlive{
    "entity/riders-outlive-carrier", Severity::kWarning,
    "A worker goes on publishing riders of a carrier that was unloaded with them."};
inline constexpr Rule kIdentityMissing{
    "entity/identity-missing", Severity::kWarning,
    "Some of a player's entities have an owner identity and others have none."};
inline constexpr Rule kRiderFlicker{
    "entity/rider-flicker", Severity::kWarning,
    "A rider leaves a client's view and returns while its carrier stays in view."};

inline constexpr std::array kRules = {
    &kWrongDirection,      &kBeforeHello,       &kUnknownMessage,
    &kVersionMismatch,     &kBackwards,         &kStaleRelayed,
    &kSplitBrain,          &kDuplicateTransfer, &kTransferWithoutAuthority,
    &kSentAfterTransfer,   &kTransferMismatch,  &kEpochTooLow,
    &kPossibleReuse,       &kLateSpawn,         &kDespawnAtZero,
    &kAuthorityTaken,      &kZeroNetId,         &kWrongReceiver,
    &kSenderNotGhost,      &kViewFromWorker,    &kOwnerAndDriver,
    &kSessionWithoutOwner, &kCohesionSplit,     &kUnannounced,
    &kAudienceFell,        &kOrphanForgotten,   &kReclaimGrew,
    &kAudienceLeak,        &kClaimsLeak,        &kChunkLeak,
    &kOtherClient,         &kServerOnly,        &kSceneObjectTwice,
    &kVariablesLost,       &kRidersOutlive,     &kIdentityMissing,
    &kRiderFlicker};

extern const RuleBook kRuleBook;

}  // namespace wiretape::nebula
