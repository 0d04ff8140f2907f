#include "conformance/java/rule_book.h"

#include <bitset>
#include <deque>

#include "conformance/java/bundle_rules.h"
#include "conformance/java/player_list.h"
#include "core/java/entity_kinds.h"
#include "core/java/packet_fields.h"
#include "replayer/java/state.h"

namespace wiretape::java {
namespace {

using minecraft::Anomaly;
using schema::View;

// When a rider and its mount come into view, vanilla names both in set_passengers as it spawns the
// first. The other has this long to follow.
constexpr int64_t kWaitForPartner = 5 * kSecond;
constexpr size_t kMaxAwaitedPartners = 1024;

class JavaRules : public minecraft::LinkRules {
 public:
  explicit JavaRules(Findings& findings)
      : LinkRules(GetCodec(), findings, MakeClientState()), bundles_(findings) {}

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

 private:
  struct AwaitedPartner {
    EntityId entity;
    uint64_t record;
    int64_t time_ns;
  };

  const Rule* RuleFor(Anomaly::Kind kind) const override {
    if (kind == Anomaly::kUnknownEntity && !has_lost_packets()) return &minecraft::kUnknownEntity;
    return LinkRules::RuleFor(kind);
  }

  // Metadata never creates or removes an entity.
  bool MayHideEntities(const Message& message) const override {
    const bool is_odd_metadata =
        message.outcome == Outcome::kOpaque && KindOf(message.type) == Kind::kMetadata;
    return !is_odd_metadata && LinkRules::MayHideEntities(message);
  }

  bool TakeOver(const Record& record, const Message& message, const Anomaly& anomaly) override {
    if (anomaly.kind == Anomaly::kIdInUse && IsReplayModsOwnPlayer(record, anomaly.entity))
      return true;
    if (anomaly.kind != Anomaly::kUnknownEntity || KindOf(message.type) != Kind::kPassengers)
      return false;
    if (awaited_.size() == kMaxAwaitedPartners) ReportOldestPartner();
    awaited_.push_back({anomaly.entity, record.number, record.time_ns});
    return true;
  }

  // No server spawns a client's own player, so ReplayMod does, for the replay to show it.
  bool IsReplayModsOwnPlayer(const Record& record, EntityId entity) const {
    const minecraft::Entity* player = world().player();
    return record.from().name == kReplayModServer && player != nullptr && player->id == entity;
  }

  void ReportOldestPartner() {
    Report(minecraft::kUnknownEntity, awaited_.front().entity, {awaited_.front().record},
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
    players_.OnPacket(message);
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

    const Kind packet_kind = KindOf(message.type);
    const std::optional<View> type = packet[spawn.type];
    const EntityKind& kind =
        KindFor(packet_kind == Kind::kSpawnPlayer, packet_kind == Kind::kSpawnLiving,
                type ? std::optional(type->integer()) : std::nullopt);
    if (type && knows_kinds_ && kinds_->has_types() && kinds_->OfType(type->integer()) == nullptr) {
      Report(kUnknownType, entity, {record.number}, "{} has the type {}, which version {} lacks",
             message.name(), type->integer(), version_);
    }
    if (spawn.metadata) CheckMetadata(record, message, *spawn.metadata, entity, kind);

    const std::optional<View> uuid = packet[spawn.uuid];
    if (kind.is_player && uuid && !minecraft::IsNil(uuid->bytes()) && world().player() != nullptr &&
        players_.Lacks(uuid->bytes()) && !IsReplayModsOwnPlayer(record, entity)) {
      Report(kPlayerWithoutInfo, entity, {record.number},
             "{} spawns the player {}, whom no player_info has added", message.name(),
             ToHex(AsBytes(uuid->bytes())));
    }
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

  void CheckPassengers(const Record& record, const Message& message, EntityId vehicle) {
    ids_.assign(message.entities.begin(), message.entities.end());
    std::ranges::sort(ids_);
    if (const auto repeated = std::ranges::adjacent_find(ids_); repeated != ids_.end()) {
      Report(kBadPassengers, vehicle, {record.number}, "set_passengers names entity {} twice",
             static_cast<int64_t>(*repeated));
    }
  }

  // The most that is known of an entity's kind.
  const EntityKind& KindFor(bool is_player, bool is_living, std::optional<int64_t> type) const {
    if (!knows_kinds_) return kinds_->entity();
    if (is_player) return kinds_->player();
    if (is_living) return kinds_->living();
    const EntityKind* kind = type ? kinds_->OfType(*type) : nullptr;
    return kind != nullptr ? *kind : kinds_->entity();
  }

  const EntityKind& KindFor(const minecraft::Entity* entity) const {
    if (entity == nullptr) return kinds_->entity();
    return KindFor(entity->is_player, entity->is_living,
                   entity->type.is_number() ? std::optional(entity->type.integer()) : std::nullopt);
  }

  void CheckMetadata(const Record& record, const Message& message, const MetadataFields& fields,
                     EntityId entity, const EntityKind& kind) {
    std::bitset<256> seen;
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

  BundleRules bundles_;
  PlayerList players_;
  std::deque<AwaitedPartner> awaited_;
  const EntityKinds* kinds_ = nullptr;
  int version_ = 0;
  bool knows_kinds_ = false;
  std::vector<EntityId> ids_;
};

}  // namespace

constinit const RuleBook kRuleBook = {.rules = kRules, .make = minecraft::RulesPerLink<JavaRules>};

}  // namespace wiretape::java
