// What the three editions' rules share: a client's world for each link, and the rules about it.
//
// Nobody publishes rules for these packets. So a rule is an error only if the format demands it or
// a vanilla client disconnects, and a warning if the client carries on with a wrong world.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "conformance/check/rule_book.h"
#include "conformance/check/shared_rules.h"
#include "replayer/minecraft/client_state.h"

namespace wiretape::minecraft {

// The new entity replaces the old one, which vanishes, and updates for either now move the new one.
inline constexpr Rule kIdInUse{"entity/id-in-use", Severity::kWarning,
                               "A spawn uses the id of a live entity."};

// The client also finds entities by UUID, as for the owner of a pet, and can find only one of the
// two.
inline constexpr Rule kUuidInUse{"entity/uuid-in-use", Severity::kWarning,
                                 "A spawn uses the UUID of a live entity."};

// The receiver cannot decode it. The ends probably disagree about the version or the phase. It is a
// warning because the lists of packets are taken on trust, and mods add to them.
inline constexpr Rule kUnlistedPacket{
    "wire/unlisted-packet", Severity::kWarning,
    "A packet has an id that its version is not known to have in that phase and direction."};

// A rider takes its position from its vehicle, so nothing in a cycle has a position to follow.
inline constexpr Rule kRidingCycle{"entity/riding-cycle", Severity::kWarning,
                                   "An entity rides itself, directly or through others."};

// The entity is then in no chunk and cannot be drawn, and no relative move brings it back.
inline constexpr Rule kNotFinite{"entity/position-not-finite", Severity::kWarning,
                                 "A position is infinite or not a number."};

// An entity's class fixes the type of each index, so one of the two packets gives the client a
// value that it cannot use. This catches that even where the class is not known.
inline constexpr Rule kIndexChangedType{
    "entity/index-changed-type", Severity::kError,
    "A metadata index changes its type while its entity lives."};

// Mojang's server clamps a velocity there so that it fits 16 bits. One that does not clamp will
// overflow at 4.1 blocks a tick, and the client then sends the entity the opposite way.
inline constexpr Rule kTooFast{
    "entity/velocity-out-of-range", Severity::kWarning,
    "A component of a velocity is beyond 31200, which is 3.9 blocks a tick."};

// How much the rules remember at most. Going beyond a limit raises no finding. It is reported to
// Findings::NoteForgotten, which makes the verdict inconclusive.
struct RuleLimits {
  WorldLimits world;
  size_t links = 10'000;     // Connections that are open at once. It must not be 0.
  size_t players = 100'000;  // In the player list of one Java client.
  size_t awaited_spawns =
      10'000;  // Entities that Java's set_passengers has named ahead of their spawn.
};

// The rules of one connection. It replays the server's packets into a client, and reports the
// anomalies of that client's world. An edition's subclass adds its own checks, and says which
// anomalies count.
class LinkRules {
 public:
  using MakeClient = std::unique_ptr<ClientState> (*)(const WorldOptions& options);

  // `codec` and `findings` must outlive it.
  LinkRules(const Codec& codec, Findings& findings, MakeClient make_client,
            const RuleLimits& limits);
  virtual ~LinkRules() = default;

  // Takes each packet of the link in order, from either end and whatever its outcome.
  void OnMessage(const Record& record, const Message& message);

  // Packets may be missing, so the world is forgotten until the client joins one again.
  virtual void OnLoss();

  // The link or the recording has ended.
  virtual void Finish() {}

  // Whether Finish might report something that later packets could still excuse.
  virtual bool AwaitsMorePackets() const { return false; }

 protected:
  // Called before the world takes the packet, whatever its outcome.
  virtual void Check(const Record& record, const Message& message) = 0;

  // The rule that such an anomaly breaks, or null if it breaks none in this edition or at this
  // point.
  virtual const Rule* RuleFor(Anomaly::Kind kind) const;

  // Whether a packet that could not be decoded may have been a spawn or a removal.
  virtual bool MayHideEntities(const Message& message) const;

  // Called for an anomaly that has a rule. Returns true to keep it from being reported now, because
  // it is excused, or because the subclass will report it unless later packets excuse it.
  virtual bool ExcuseOrDefer(const Record& /*record*/, const Message& /*message*/,
                             const Anomaly& /*anomaly*/) {
    return false;
  }

  // Findings::Report, for this edition.
  template <typename... Args>
  void Report(const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    findings_.Report(codec_, rule, entity, records, format, std::forward<Args>(args)...);
  }

  // Says that there were more of `what`, a plural, than `limit`.
  void NoteForgotten(std::string_view what, size_t limit);

  // Reports kUnlistedPacket, if the version's list of packets is complete.
  void CheckIsListed(const Record& record, const Message& message);

  // Reports kTooFast. `velocity` is as it was sent, in 8000ths of a block a tick.
  void CheckVelocity(const Record& record, const Message& message, Vector velocity);

  World& world() const { return client_->world(); }

  // Whether there was a loss since the client last joined a world.
  bool has_lost_packets() const { return has_lost_packets_; }

 private:
  void ReportAnomaly(const Record& record, const Message& message, const Anomaly& anomaly);

  const Codec& codec_;
  Findings& findings_;
  std::unique_ptr<ClientState> client_;
  Decisions decisions_;
  bool has_lost_packets_ = false;
};

}  // namespace wiretape::minecraft
