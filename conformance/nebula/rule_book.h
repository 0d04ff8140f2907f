// The rules for Nebula traffic, each with what goes wrong in the game if it is broken.
//
// An error is something that no correct peer sends. A warning is something that one may send, or
// that the recording cannot tell from legal traffic, but that has been the mark of real bugs.
#pragma once

#include <array>

#include "conformance/check/rule_book.h"
#include "conformance/check/shared_rules.h"

namespace wiretape::nebula {

// The receiver learns its peer's role, index and version from the Hello, and until then cannot tell
// whose message this is.
inline constexpr Rule kBeforeHello{
    "wire/before-hello", Severity::kError,
    "A reliable message precedes its sender's Hello on a link whose opening was recorded."};

// Servers must have the same version. These two will exchange no ghosts and no handovers, so the
// world has a seam that nothing crosses.
inline constexpr Rule kVersionMismatch{
    "compat/version-mismatch", Severity::kWarning,
    "Two servers greet each other with different versions, so the link will be refused."};

// The gateway's copy has gone back to a former owner's. Clients that have the entity drop the
// message, and those that see it later get the old state.
inline constexpr Rule kStaleRelayed{
    "epoch/stale-relayed", Severity::kError,
    "A gateway sends a client a lower epoch than it already has, so it applied a stale message."};

// Clients raise their epoch to it, and from then on drop what the entity's true owner sends.
inline constexpr Rule kInventedEpoch{"epoch/invented", Severity::kError,
                                     "A gateway sends a client an epoch that no worker sent it."};

// The giver should have become a ghost at once. It is still simulating the entity, and nodes that
// have not heard of the handover apply what it sends.
inline constexpr Rule kSentAfterTransfer{
    "epoch/sent-after-transfer", Severity::kError,
    "In a capture taken at a worker, it goes on publishing an entity that it has handed over.",
    /*needs_capture_point=*/true};

// A receiver uses one for the ghost that it creates and the other to decide, and never compares
// them. It may drop the transfer after the giver has let go, which leaves the entity with no owner.
inline constexpr Rule kTransferMismatch{"epoch/transfer-mismatch", Severity::kError,
                                        "A transfer's new_epoch differs from entity.epoch."};

// Epochs start at 1 and each handover adds 1. A lower one was never raised, so receivers cannot
// tell the new owner's messages from the old one's.
inline constexpr Rule kEpochTooLow{
    "epoch/too-low", Severity::kError,
    "A transfer's new_epoch is below 2, or a worker's spawn has epoch 0."};

// No node remembers a removed entity, so the spawn is accepted. Nobody simulates that copy, and
// nobody will despawn it.
inline constexpr Rule kLateSpawn{
    "epoch/late-spawn", Severity::kWarning,
    "A former owner's spawn arrives after the despawn, and brings the entity back."};

// A gateway sends this when it has lost its own record of the entity. The client goes on showing
// the entity, frozen.
inline constexpr Rule kDespawnAtZero{
    "epoch/despawn-at-zero", Severity::kWarning,
    "A despawn has epoch 0, which a receiver that holds the entity ignores."};

// The worker's state is overwritten, and all that happened to the entity there is lost. Two workers
// had been simulating it, or two entities share an id.
inline constexpr Rule kAuthorityTaken{
    "authority/lost-to-ghost-spawn", Severity::kWarning,
    "A GhostSpawn takes authority from a worker that never handed it over."};

// Only the holder may despawn. A gateway drops it, but a worker does not check the sender and loses
// its ghost.
inline constexpr Rule kDespawnByStranger{
    "authority/despawn-without-authority", Severity::kWarning,
    "A worker despawns an entity at an epoch that another worker holds."};

// A worker takes the owner of a ghost from there. It then sends calls to the wrong worker, and
// keeps or drops the ghost when the wrong link ends.
inline constexpr Rule kWrongSender{
    "authority/wrong-sender", Severity::kError,
    "A worker's spawn or state batch names another worker as its sender."};

// The gateway sends the player's input to a worker that does not have the pawn, and drops the new
// owner's updates until its next spawn.
inline constexpr Rule kWrongRedirect{
    "authority/wrong-redirect", Severity::kError,
    "A redirect names another worker than the one that was handed the entity."};

// Other fields use 0 for "no entity", so nothing could refer to this one.
inline constexpr Rule kZeroNetId{"authority/zero-net-id", Severity::kError,
                                 "A worker's spawn or transfer has net id 0."};

// The receiver takes authority while the entity names another worker as its owner, so the two
// disagree about where its input and calls belong.
inline constexpr Rule kWrongReceiver{
    "authority/wrong-receiver", Severity::kError,
    "A transfer's owner_worker_index is not its receiver's index."};

// The new owner updates only the ghosts that are listed. The giver's stays where it was, and is
// never updated or removed.
inline constexpr Rule kSenderNotGhost{"authority/sender-not-ghost", Severity::kError,
                                      "A transfer's ghost_workers lacks its sender."};

// View numbers are counted for each client by its gateway. A client ignores a despawn whose number
// is below the one that it holds, so a stray number can leave an entity on its screen.
inline constexpr Rule kViewFromWorker{"authority/view-from-worker", Severity::kError,
                                      "A worker sends a view_seq other than 0."};

// A worker ignores a driver's input for an entity that has an owner, so the driver predicts moves
// that never happen.
inline constexpr Rule kOwnerAndDriver{"authority/owner-and-driver", Severity::kError,
                                      "An entity has both an owner and a driver."};

// Claims and sessions belong to a player. Here they are left over from one, and travel with an
// entity that is no longer theirs.
inline constexpr Rule kSessionWithoutOwner{
    "authority/session-without-owner", Severity::kError,
    "An entity without an owner has claims or session fields."};

// The game asked for them to be simulated together. Each worker now sees the other's members only
// as ghosts. Nebula allows this when the giver did not own them all.
inline constexpr Rule kCohesionSplit{
    "authority/cohesion-split", Severity::kWarning,
    "A handover leaves the members of a cohesion group on different workers."};

// A transfer has no acknowledgement and no rollback, so if it was dropped, nobody simulates the
// entity. But the receiver may be waiting for a container, or have nobody to tell.
inline constexpr Rule kUnannounced{
    "authority/unannounced-transfer", Severity::kWarning,
    "A transfer's receiver goes on sending, but never mentions the entity."};

// A gateway drops an audience of a lower generation, and so keeps sending private state to the old
// members. If it takes the lower one from a spawn, it withholds newer state from all of them.
inline constexpr Rule kAudienceFell{"authority/audience-generation-fell", Severity::kWarning,
                                    "A worker's audience generation for an entity falls."};

// The new worker never starts the grace, so the pawn stays in the world for ever.
inline constexpr Rule kOrphanForgotten{
    "authority/orphan-forgotten", Severity::kWarning,
    "A transfer calls a departed player connected, and the pawn outlives its grace."};

// A pawn that changes worker often enough would never run out of grace.
inline constexpr Rule kReclaimGrew{
    "authority/reclaim-time-grew", Severity::kWarning,
    "An orphan's remaining grace grows from one handover to the next."};

// An audience lists other players' client ids, and shows who is sent private state, such as who is
// in which team. Even its generation shows when that changes.
inline constexpr Rule kAudienceLeak{"privacy/audience", Severity::kError,
                                    "A client is sent an audience or an audience generation."};

// Claims are what a player's login token says about them, such as roles and account details. Only
// workers need them.
inline constexpr Rule kClaimsLeak{"privacy/claims", Severity::kError,
                                  "A spawn for a client or a gateway holds the owner's claims."};

// A modified client can read whatever it is sent: another player's inventory, or what the server
// keeps hidden.
inline constexpr Rule kChunkLeak{
    "privacy/restricted-chunk", Severity::kError,
    "Behaviour state reaches a gateway or a client outside its audience."};

// It shows one player what was meant for another, and the one that it names may go without.
inline constexpr Rule kOtherClient{
    "privacy/other-client", Severity::kError,
    "A client is sent OwnerState, a targeted RPC or a reply that names another client."};

// It shows a client how the servers divide the world, or what they tell each other about players.
inline constexpr Rule kServerOnly{
    "privacy/server-only", Severity::kError,
    "A client is sent a message, or the takes_riders tail, that is only for servers."};

// A worker that was declared dead is still running, while its entities were restored elsewhere.
// Clients see the object change between the two, and the old copy's saves overwrite the new one's.
inline constexpr Rule kSceneObjectTwice{"entity/scene-object-twice", Severity::kWarning,
                                        "Two live entities are bound to one scene object."};

// Variables are sent only when they change, so the client shows the old values until the next
// change.
inline constexpr Rule kVariablesLost{
    "entity/variables-lost", Severity::kWarning,
    "A client is left with other variables than the worker last sent its gateway."};

// They stand in a container that no longer exists, so clients cannot place them.
inline constexpr Rule kRidersOutlive{
    "entity/riders-outlive-carrier", Severity::kWarning,
    "A worker goes on publishing riders of a carrier that was unloaded with them."};

// The identity did not come along in a handover. What the new worker creates for the player cannot
// be tied to their account.
inline constexpr Rule kIdentityMissing{
    "entity/identity-missing", Severity::kWarning,
    "Some of a player's entities have an owner identity and others have none."};

// The player sees a ship's crew and cargo vanish and come back.
inline constexpr Rule kRiderFlicker{
    "entity/rider-flicker", Severity::kWarning,
    "A rider leaves a client's view and returns while its carrier stays in view."};

// Two workers each simulate a copy of the player. The client predicts one and is corrected by both,
// and both are saved. It is a warning because the wire does not say which entity is the pawn.
inline constexpr Rule kTwoPawns{
    "entity/two-pawns", Severity::kWarning,
    "Two entities that one player owns are both sent an OwnerState, for over a second."};

// A gateway takes any marker whose epoch is not lower, so far away the entity jumps between two
// places, or freezes.
inline constexpr Rule kMarkerConflict{
    "epoch/marker-conflict", Severity::kWarning,
    "A far marker's epoch falls on one link, or is one that another worker holds."};

// The client drops the pose, so the marker that it was meant for stands still.
inline constexpr Rule kUnknownSlot{"entity/unknown-slot", Severity::kWarning,
                                   "A client is sent a far pose for a slot that names no marker."};

// It shows a client who is in a party, and who is watching it.
inline constexpr Rule kPortalMembersLeak{
    "privacy/portal-members", Severity::kError,
    "A client is sent the members or the observers of a portal's link."};

inline constexpr std::array kRules = {&kWrongDirection,
                                      &kBeforeHello,
                                      &kUnknownMessage,
                                      &kVersionMismatch,
                                      &kBackwards,
                                      &kStaleRelayed,
                                      &kSplitBrain,
                                      &kDuplicateTransfer,
                                      &kTransferWithoutAuthority,
                                      &kSentAfterTransfer,
                                      &kTransferMismatch,
                                      &kEpochTooLow,
                                      &kPossibleReuse,
                                      &kLateSpawn,
                                      &kDespawnAtZero,
                                      &kAuthorityTaken,
                                      &kZeroNetId,
                                      &kWrongReceiver,
                                      &kSenderNotGhost,
                                      &kViewFromWorker,
                                      &kOwnerAndDriver,
                                      &kSessionWithoutOwner,
                                      &kCohesionSplit,
                                      &kUnannounced,
                                      &kAudienceFell,
                                      &kOrphanForgotten,
                                      &kReclaimGrew,
                                      &kAudienceLeak,
                                      &kClaimsLeak,
                                      &kChunkLeak,
                                      &kOtherClient,
                                      &kServerOnly,
                                      &kSceneObjectTwice,
                                      &kVariablesLost,
                                      &kRidersOutlive,
                                      &kIdentityMissing,
                                      &kRiderFlicker,
                                      &kInventedEpoch,
                                      &kFormerHolder,
                                      &kDespawnByStranger,
                                      &kWrongSender,
                                      &kWrongRedirect,
                                      &kTwoPawns,
                                      &kMarkerConflict,
                                      &kUnknownSlot,
                                      &kPortalMembersLeak};

// Nebula's part in checking: the rules above, and the code that applies them.
extern const RuleBook kRuleBook;

}  // namespace wiretape::nebula
