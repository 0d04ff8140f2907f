#include "conformance/beta/rule_book.h"

#include "core/beta/packet_fields.h"
#include "replayer/beta/state.h"

namespace wiretape::beta {
namespace {

using minecraft::Anomaly;
using schema::View;

class BetaRules : public minecraft::LinkRules {
 public:
  explicit BetaRules(Findings& findings) : LinkRules(GetCodec(), findings, MakeClientState()) {}

 private:
  // The client learns late that it has entered or left a vehicle. The server follows each change
  // with a position, and the client has caught up once it echoes that.
  enum class Step { kInStep, kAwaitingPosition, kAwaitingEcho };

  const Rule* RuleFor(Anomaly::Kind kind) const override {
    if (kind == Anomaly::kRidingCycle || (kind == Anomaly::kIdInUse && world().player() == nullptr))
      return nullptr;
    return LinkRules::RuleFor(kind == Anomaly::kJustRemoved ? Anomaly::kUnknownEntity : kind);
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
    if (id == Id::kLogin) ride_ = {.login = record.number};
    if (id == Id::kPlayerPositionLook && ride_.step != Step::kInStep) {
      const minecraft::Vector feet = position->feet.Read(packet);
      ride_.step = Step::kAwaitingEcho;
      ride_.position = {feet[0], feet[2]};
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
    const bool rides = vehicle->integer() != -1;
    ride_ = {ride_.login, record.number, ride_.has_ridden || rides, rides, Step::kAwaitingPosition};
  }

  void CheckHeights(const Record& record, Id id, const PlayerFields& fields, View packet) {
    const minecraft::Entity* player = world().player();
    const std::optional<EntityId> entity =
        player != nullptr ? std::optional(player->id) : std::nullopt;
    const auto [x, feet, z] = fields.feet.Read(packet);
    const double eyes = packet[fields.eye_y].number();
    const bool sentinel = feet == kRidingHeight;
    if (sentinel != (eyes == kRidingHeight))
      return Report(kHalfSentinel, entity, {record.number},
                    "the client sends feet at {} and eyes at {}", feet, eyes);
    const bool upright = eyes - feet >= 0.1 && eyes - feet <= 1.65;
    if (!sentinel && !upright)
      Report(kBadStance, entity, {record.number}, "the client's eyes are {} above its feet",
             eyes - feet);
    if (player == nullptr) return;

    if (sentinel && !ride_.has_ridden && !std::exchange(ride_.reported, true)) {
      Report(kSentinelOnFoot, entity, {ride_.login, record.number},
             "the client sends -999, but was never given a vehicle");
    }
    const bool echoes =
        id == Id::kPlayerPositionLook && !sentinel && ride_.position == std::pair(x, z);
    if (ride_.step == Step::kAwaitingEcho && echoes) ride_.step = Step::kInStep;
    // A vehicle that was destroyed has not been seen in real traffic, so nothing is assumed of it.
    if (!ride_.attach || ride_.step != Step::kInStep || echoes ||
        ride_.rides != world().IsRiding(player->handle))
      return;
    if (sentinel != ride_.rides && !std::exchange(ride_.reported, true)) {
      Report(kSentinelOutOfStep, entity, {*ride_.attach, record.number}, "the client sends {}",
             sentinel ? "-999 though it has no vehicle" : "a position though it rides");
    }
  }

  struct Ride {
    uint64_t login = 0;
    std::optional<uint64_t> attach;
    bool has_ridden = false;
    bool rides = false;
    Step step = Step::kInStep;
    std::pair<double, double> position;
    bool reported = false;
  } ride_;
};

}  // namespace

constinit const RuleBook kRuleBook = {.rules = kRules, .make = minecraft::RulesPerLink<BetaRules>};

}  // namespace wiretape::beta
