#include "conformance/beta/rule_book.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "conformance/minecraft/rules_per_link.h"
#include "core/beta/packet_fields.h"
#include "replayer/beta/state.h"
#include "replayer/minecraft/shared_packets.h"

namespace wiretape::beta {
namespace {

using minecraft::Anomaly;
using schema::View;

// How far a player's eyes may be above the feet, in blocks.
constexpr double kLowestStance = 0.1;
constexpr double kHighestStance = 1.65;

class BetaRules : public minecraft::LinkRules {
 public:
  BetaRules(Findings& findings, const minecraft::RuleLimits& limits)
      : LinkRules(GetCodec(), findings, MakeClientState, limits) {}

 private:
  // The client learns late that it has entered or left a vehicle. The server follows each change
  // with a position, and the client has caught up once it echoes that.
  enum class Step { kInStep, kAwaitingPosition, kAwaitingEcho };

  // What is known of the player's riding since the login.
  struct Ride {
    uint64_t login_record = 0;
    std::optional<uint64_t> attach_record;  // The last that seated or unseated the player.
    bool has_ridden = false;
    bool rides = false;
    Step step = Step::kInStep;
    std::pair<double, double> awaited_echo;  // The x and z that the server sent.
    bool is_reported = false;  // A client sends 20 positions a second, and one finding is enough.
  };

  const Rule* RuleFor(Anomaly::Kind kind) const override {
    if (kind == Anomaly::kRidingCycle) return nullptr;
    if (kind == Anomaly::kIdInUse && world().player() == nullptr) return nullptr;
    // Beta's server has not been seen to name an entity after removing it, so there is no grace.
    if (kind == Anomaly::kJustRemoved) return LinkRules::RuleFor(Anomaly::kUnknownEntity);
    return LinkRules::RuleFor(kind);
  }

  void Check(const Record& record, const Message& message) override {
    const bool from_client = record.context().from_client;
    if (message.type == nullptr && !message.bytes.empty()) {
      Report(kUnknownPacket, std::nullopt, {record.number}, "a {} has no packet with id 0x{:02x}",
             record.from().role, message.header);
    }
    if (!message.decoded()) return;
    const View packet = schema::ViewOf(message);
    const Id id = IdOf(message);
    const auto* position = FieldsOf<PlayerFields>(message);
    if (from_client) {
      if (position != nullptr) CheckHeights(record, id, *position, packet);
      return;
    }
    if (const auto* fields = FieldsOf<EntityFields>(message)) CheckEntity(record, message, *fields);
    if (id == Id::kLogin) ride_ = {.login_record = record.number};
    if (id == Id::kPlayerPositionLook && ride_.step != Step::kInStep) {
      const minecraft::Vector feet = position->feet.Read(packet);
      ride_.step = Step::kAwaitingEcho;
      ride_.awaited_echo = {feet[0], feet[2]};
    }
  }

  void CheckEntity(const Record& record, const Message& message, const EntityFields& fields) {
    const View packet = schema::ViewOf(message);
    if (IdOf(message) == Id::kEntityVelocity)
      CheckVelocity(record, message, fields.velocity->Read(packet));
    if (const std::optional<View> thrown = packet[fields.thrown_velocity])
      CheckVelocity(record, message, minecraft::VectorOf(*thrown));

    const std::optional<View> vehicle = packet[fields.vehicle];
    const minecraft::Entity* player = world().player();
    if (!vehicle || player == nullptr || packet[fields.entity].integer() != player->handle) return;
    const bool rides = vehicle->integer() != minecraft::kNoVehicle;
    ride_ = {.login_record = ride_.login_record,
             .attach_record = record.number,
             .has_ridden = ride_.has_ridden || rides,
             .rides = rides,
             .step = Step::kAwaitingPosition};
  }

  // Checks a position that the client sends.
  void CheckHeights(const Record& record, Id id, const PlayerFields& fields, View packet) {
    const minecraft::Entity* player = world().player();
    const std::optional<EntityId> entity =
        player != nullptr ? std::optional(player->id) : std::nullopt;
    const auto [x, feet, z] = fields.feet.Read(packet);
    const double eyes = packet[fields.eye_y].number();
    const bool says_riding = feet == kRidingHeight;
    if (says_riding != (eyes == kRidingHeight)) {
      Report(kHalfSentinel, entity, {record.number}, "the client sends feet at {} and eyes at {}",
             feet, eyes);
      return;
    }
    const double stance = eyes - feet;
    const bool is_upright = stance >= kLowestStance && stance <= kHighestStance;
    if (!says_riding && !is_upright) {
      Report(kBadStance, entity, {record.number}, "the client's eyes are {} above its feet",
             stance);
    }
    if (player == nullptr) return;

    const bool is_echo =
        id == Id::kPlayerPositionLook && !says_riding && ride_.awaited_echo == std::pair(x, z);
    if (!is_echo) {
      CheckRiding(record, *player, says_riding);
    } else if (ride_.step == Step::kAwaitingEcho) {
      ride_.step = Step::kInStep;
    }
  }

  void CheckRiding(const Record& record, const minecraft::Entity& player, bool says_riding) {
    if (ride_.is_reported) return;
    if (says_riding && !ride_.has_ridden) {
      ride_.is_reported = true;
      Report(kSentinelOnFoot, player.id, {ride_.login_record, record.number},
             "the client sends -999, but was never given a vehicle");
      return;
    }
    if (!ride_.attach_record || ride_.step != Step::kInStep) return;
    // A vehicle that was destroyed has not been seen in real traffic, so nothing is assumed of it.
    if (ride_.rides != world().IsRiding(player.handle)) return;
    if (says_riding == ride_.rides) return;
    ride_.is_reported = true;
    Report(kSentinelOutOfStep, player.id, {*ride_.attach_record, record.number},
           "the client sends {}",
           says_riding ? "-999 though it has no vehicle" : "a position though it rides");
  }

  Ride ride_;
};

}  // namespace

std::unique_ptr<Rules> MakeRules(Findings& findings, const minecraft::RuleLimits& limits) {
  return minecraft::RulesPerLink<BetaRules>(findings, limits);
}

namespace {

std::unique_ptr<Rules> MakeWithUsualLimits(Findings& findings) { return MakeRules(findings, {}); }

}  // namespace

constinit const RuleBook kRuleBook = {.rules = kRules, .make = MakeWithUsualLimits};

}  // namespace wiretape::beta
