#include "conformance/java/rule_book.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <optional>
#include <variant>
#include <vector>

#include "conformance/java/bundle_rules.h"
#include "conformance/java/player_list.h"
#include "conformance/minecraft/rules_per_link.h"
#include "core/java/entity_kinds.h"
#include "core/java/packet_fields.h"
#include "replayer/java/state.h"

namespace wiretape::java {
namespace {

using minecraft::Anomaly;
using minecraft::Category;
using schema::View;

// When a rider and its mount come into view, vanilla names both in set_passengers as it spawns the
// first. The other has this long to follow.
constexpr int64_t kWaitForPartner = 5 * kSecond;

// An index is sent as one byte.
constexpr size_t kMetadataIndices = 256;

class JavaRules : public minecraft::LinkRules {
 public:
  JavaRules(Findings& findings, const minecraft::RuleLimits& limits)
      : LinkRules(GetCodec(), findings, MakeClientState, limits),
        limits_(limits),
        bundles_(findings),
        players_(limits.players) {}

  void OnLoss() override {
    LinkRules::OnLoss();
    bundles_.OnLoss();
    players_.OnLoss();
    awaited_.clear();
  }

  void Finish() override {
    bundles_.Finish();
    while (!awaited_.empty()) ReportOldestPartner();
  }

  bool AwaitsMorePackets() const override {
    return !awaited_.empty() || bundles_.is_inside_bundle();
  }

 private:
  // An entity that set_passengers has named, and that has not spawned yet.
  struct AwaitedPartner {
    EntityId entity;
    uint64_t record;
    int64_t time_ns;
  };

  const Rule* RuleFor(Anomaly::Kind kind) const override {
    // Unlike in the other editions, this does not wait for a login.
    if (kind == Anomaly::kUnknownEntity && !has_lost_packets()) return &kUnknownEntity;
    return LinkRules::RuleFor(kind);
  }

  // Metadata never creates or removes an entity.
  bool MayHideEntities(const Message& message) const override {
    const bool is_odd_metadata =
        message.outcome == Outcome::kOpaque && KindOf(message.type) == Kind::kMetadata;
    return !is_odd_metadata && LinkRules::MayHideEntities(message);
  }

  bool ExcuseOrDefer(const Record& record, const Message& message,
                     const Anomaly& anomaly) override {
    if (anomaly.kind == Anomaly::kIdInUse) {
      // The world has taken the spawn already, so this is the new entity.
      return IsReplayModsOwnId(record, anomaly.entity) &&
             MayBePlayer(*world().Find(anomaly.entity));
    }
    if (anomaly.kind != Anomaly::kUnknownEntity || KindOf(message.type) != Kind::kPassengers) {
      return false;
    }
    if (awaited_.size() < limits_.awaited_spawns) {
      awaited_.push_back({anomaly.entity, record.number, record.time_ns});
    } else {
      NoteForgotten("riders and mounts that have yet to spawn", limits_.awaited_spawns);
    }
    return true;
  }

  // No server spawns a client's own player, so ReplayMod does, for the replay to show it. That
  // excuses the spawn of a player with this id, and of nothing else.
  bool IsReplayModsOwnId(const Record& record, EntityId entity) const {
    const minecraft::Entity* player = world().player();
    return record.from().name == kReplayModServer && player != nullptr && player->id == entity;
  }

  // With borrowed layouts, any type may be the player's.
  bool MayBePlayer(const minecraft::Entity& entity) const {
    return !knows_kinds_ || KindFor(&entity).is_player;
  }

  void ReportOldestPartner() {
    Report(kUnknownEntity, awaited_.front().entity, {awaited_.front().record},
           "set_passengers names an entity that is not live");
    awaited_.pop_front();
  }

  void Check(const Record& record, const Message& message) override {
    CheckIsListed(record, message);
    const Context context = record.context();
    if (context.from_client || record.phase != Phase::kPlay) return;
    while (!awaited_.empty() && Elapsed(awaited_.front().time_ns, record.time_ns) > kWaitForPartner)
      ReportOldestPartner();
    bundles_.OnPacket(record, message);
    const bool had_overflowed = players_.has_overflowed();
    players_.OnPacket(message);
    if (players_.has_overflowed() && !had_overflowed) {
      NoteForgotten("players in a client's list", limits_.players);
    }
    if (!message.decoded()) return;

    if (kinds_ == nullptr || context.version != version_)
      kinds_ = &EntityKinds::Of(context.version);
    version_ = context.version;
    // Each version numbers its kinds anew, so those of a borrowed one would be the wrong ones.
    knows_kinds_ = !context.is_borrowed;
    if (const auto* spawn = std::get_if<SpawnFields>(&FieldsOf(message)))
      CheckSpawn(record, message, *spawn);
    if (const auto* update = std::get_if<UpdateFields>(&FieldsOf(message)))
      CheckUpdate(record, message, *update);
  }

  void CheckSpawn(const Record& record, const Message& message, const SpawnFields& spawn) {
    const View packet = schema::ViewOf(message);
    const EntityId entity = packet[spawn.entity].integer();
    std::erase_if(awaited_,
                  [&](const AwaitedPartner& partner) { return partner.entity == entity; });
    CheckSpeed(record, message, spawn.velocity);

    const std::optional<View> type = packet[spawn.type];
    const EntityKind& kind =
        KindFor(CategoryOf(message), type ? std::optional(type->integer()) : std::nullopt);
    if (type && knows_kinds_ && kinds_->has_types() && kinds_->OfType(type->integer()) == nullptr) {
      Report(kUnknownType, entity, {record.number}, "{} has the type {}, which version {} lacks",
             message.name(), type->integer(), version_);
    }
    if (spawn.metadata) CheckMetadata(record, message, *spawn.metadata, entity, kind);

    const std::optional<View> uuid = packet[spawn.uuid];
    if (kind.is_player && uuid) CheckIsInPlayerList(record, message, entity, uuid->bytes());
  }

  void CheckIsInPlayerList(const Record& record, const Message& message, EntityId entity,
                           std::string_view uuid) {
    // Without the login, the player may have been added before the recording began.
    if (world().player() == nullptr || minecraft::IsNil(uuid)) return;
    if (!players_.Lacks(uuid) || IsReplayModsOwnId(record, entity)) return;
    Report(kPlayerWithoutInfo, entity, {record.number},
           "{} spawns the player {}, whom no player_info has added", message.name(),
           ToHex(AsBytes(uuid)));
  }

  void CheckUpdate(const Record& record, const Message& message, const UpdateFields& update) {
    const EntityId entity = schema::ViewOf(message)[update.entity].integer();
    if (const auto* velocity = std::get_if<VelocityFields>(&update.change))
      CheckSpeed(record, message, *velocity);
    if (const auto* metadata = std::get_if<MetadataFields>(&update.change))
      CheckMetadata(record, message, *metadata, entity, KindFor(world().Find(entity)));
    if (std::holds_alternative<PassengerFields>(update.change))
      CheckPassengers(record, message, entity);
  }

  // A packed velocity has no such limit.
  void CheckSpeed(const Record& record, const Message& message, const VelocityFields& fields) {
    const std::optional<View> velocity = schema::ViewOf(message)[fields.velocity];
    if (velocity && !fields.is_packed)
      CheckVelocity(record, message, minecraft::VectorOf(*velocity));
  }

  // The packet's ids are the vehicle's and its passengers', so one search finds both faults.
  void CheckPassengers(const Record& record, const Message& message, EntityId vehicle) {
    ids_.assign(message.entities.begin(), message.entities.end());
    std::ranges::sort(ids_);
    if (const auto repeated = std::ranges::adjacent_find(ids_); repeated != ids_.end()) {
      Report(kBadPassengers, vehicle, {record.number}, "set_passengers names entity {} twice",
             static_cast<int64_t>(*repeated));
    }
  }

  // The most that is known of an entity's kind.
  const EntityKind& KindFor(Category category, std::optional<int64_t> type) const {
    if (!knows_kinds_) return kinds_->entity();
    if (category == Category::kPlayer) return kinds_->player();
    if (category == Category::kLiving) return kinds_->living();
    const EntityKind* kind = type ? kinds_->OfType(*type) : nullptr;
    return kind != nullptr ? *kind : kinds_->entity();
  }

  const EntityKind& KindFor(const minecraft::Entity* entity) const {
    if (entity == nullptr) return kinds_->entity();
    return KindFor(entity->category,
                   entity->type.is_number() ? std::optional(entity->type.integer()) : std::nullopt);
  }

  void CheckMetadata(const Record& record, const Message& message, const MetadataFields& fields,
                     EntityId entity, const EntityKind& kind) {
    std::bitset<kMetadataIndices> seen;
    fields.ForEach(schema::ViewOf(message), [&](const minecraft::MetadataEntry& entry) {
      if (seen[entry.index]) {
        Report(kRepeatedIndex, entity, {record.number}, "{} has index {} twice", message.name(),
               entry.index);
      }
      seen.set(entry.index);
      const MetadataIndex meant = kind.At(entry.index);
      if (meant.type.empty() && kind.has_every_index) {
        Report(kUnknownIndex, entity, {record.number},
               "{} sends index {} of the {}, whose last index is {}", message.name(), entry.index,
               kind.name, kind.indices.size() - 1);
      } else if (!meant.type.empty() && meant.type != entry.type) {
        Report(kWrongIndexType, entity, {record.number},
               "{} sends index {} ({}) of the {} as {}, and it must be {}", message.name(),
               entry.index, meant.name, kind.name, entry.type, meant.type);
      }
    });
  }

  minecraft::RuleLimits limits_;
  BundleRules bundles_;
  PlayerList players_;
  std::deque<AwaitedPartner> awaited_;  // The oldest comes first.
  const EntityKinds* kinds_ = nullptr;  // Those of `version_`, from the first decoded packet on.
  int version_ = 0;
  bool knows_kinds_ = false;
  std::vector<EntityId> ids_;  // Scratch space, kept to spare an allocation for each packet.
};

std::unique_ptr<Rules> MakeWithUsualLimits(Findings& findings) { return MakeRules(findings, {}); }

}  // namespace

std::unique_ptr<Rules> MakeRules(Findings& findings, const minecraft::RuleLimits& limits) {
  return minecraft::RulesPerLink<JavaRules>(findings, limits);
}

constinit const RuleBook kRuleBook = {.rules = kRules, .make = MakeWithUsualLimits};

}  // namespace wiretape::java
