// What the three editions' rules share: a client's world for each link, and its oddities.
#pragma once

#include "conformance/check/rule_book.h"
#include "replayer/minecraft/client_state.h"

namespace wiretape::minecraft {

inline constexpr Rule kUnknownEntity{"entity/unknown-id", Severity::kWarning,
                                     "A packet names an entity that is not live."};
inline constexpr Rule kIdInUse{"entity/id-in-use", Severity::kWarning,
                               "A spawn uses the id of a live entity."};
inline constexpr Rule kUuidInUse{"entity/uuid-in-use", Severity::kWarning,
                                 "A spawn uses the UUID of a live entity."};
inline constexpr Rule kUnlistedPacket{
    "wire/unlisted-packet", Severity::kWarning,
    "A packet has an id that its version is not known to have in that phase and direction."};
inline constexpr Rule kRidingCycle{"entity/riding-cycle", Severity::kWarning,
                                   "An entity rides itself, directly or through others."};
inline constexpr Rule kNotFinite{"entity/position-not-finite", Severity::kWarning,
                                 "A position is infinite or not a number."};
inline constexpr Rule kIndexChangedType{
    "entity/index-changed-type", Severity::kError,
    "A metadata index changes its type while its entity lives."};
inline constexpr Rule kTooFast{
    "entity/velocity-out-of-range", Severity::kWarning,
    "A component of a velocity is beyond 31200, which is 3.9 blocks a tick."};

// The rules of one connection.
class LinkRules {
 public:
  LinkRules(const Codec& codec, Findings& findings, std::unique_ptr<ClientState> client);
  virtual ~LinkRules() = default;

  void OnMessage(const Record& record, const Message& message);

  // Packets may be missing, so the world is forgotten until the client joins one again.
  virtual void OnLoss();

  // The link or the recording has ended.
  virtual void Finish() {}

 protected:
  // Called before the world takes the packet, whatever its outcome.
  virtual void Check(const Record& record, const Message& message) = 0;

  // Null to let it pass.
  virtual const Rule* RuleFor(Anomaly::Kind kind) const;

  // Whether a packet that could not be decoded may have been a spawn or a removal.
  virtual bool MayHideEntities(const Message& message) const;

  // Returns true to take over an oddity that has a rule, because it is excused, or later packets
  // may excuse it.
  virtual bool TakeOver(const Record& /*record*/, const Message& /*message*/,
                        const Anomaly& /*anomaly*/) {
    return false;
  }

  template <typename... Args>
  void Report(const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    findings_.Report(codec_, rule, entity, records, format, std::forward<Args>(args)...);
  }

  void CheckIsListed(const Record& record, const Message& message);
  void CheckVelocity(const Record& record, const Message& message, Vector velocity);

  World& world() const { return client_->world(); }
  bool has_lost_packets() const { return has_lost_packets_; }

 private:
  void ReportAnomaly(const Record& record, const Message& message, const Anomaly& anomaly);

  const Codec& codec_;
  Findings& findings_;
  std::unique_ptr<ClientState> client_;
  Decisions decisions_;
  bool has_lost_packets_ = false;
};

using MakeLinkRules = std::unique_ptr<LinkRules> (*)(Findings& findings);

std::unique_ptr<Rules> RulesPerLink(Findings& findings, MakeLinkRules make);

template <typename T>
std::unique_ptr<Rules> RulesPerLink(Findings& findings) {
  return RulesPerLink(
      findings, [](Findings& to) -> std::unique_ptr<LinkRules> { return std::make_unique<T>(to); });
}

}  // namespace wiretape::minecraft
