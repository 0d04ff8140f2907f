#include "conformance/java/rule_book.h"

#include <bitset>

#include "core/java/codec.h"
#include "replayer/java/state.h"

namespace wiretape::java {
namespace {

using minecraft::Fields;

constexpr size_t kMaxBundlePackets = 4096;

class JavaRules : public minecraft::LinkRules {
 public:
  explicit JavaRules(Findings& findings) : LinkRules(GetCodec(), findings, MakeClientState()) {}

 private:
  const Rule* RuleFor(minecraft::Oddity::Kind kind) const override {
    if (kind == minecraft::Oddity::kUnknownEntity && !has_lost_packets())
      return &minecraft::kUnknownEntity;
    return LinkRules::RuleFor(kind);
  }

  void Check(const Record& record, const Message& message) override {
    if (record.context().from_client || record.phase != Phase::kPlay) return;
    const Kind kind = KindOf(message.type);
    CheckBundle(record, kind);
    if (!message.decoded()) return;
    const Fields packet = minecraft::FieldsOf(message);
    if (const Fields velocity = packet["velocity"]; velocity.size() > 0)
      CheckVelocity(record, message, velocity.vector());
    if (const Fields metadata = packet["metadata"]) CheckMetadata(record, message, metadata);
    if (kind != Kind::kSetPassengers) return;
    ids_.assign(message.entities.begin(), message.entities.end());
    std::ranges::sort(ids_);
    if (const auto repeated = std::ranges::adjacent_find(ids_); repeated != ids_.end()) {
      Report(kBadPassengers, message.entities[0], {record.number},
             "set_passengers names entity {} twice", static_cast<int64_t>(*repeated));
    }
  }

  // Delimiters only toggle, so after a loss it is not known which of them open a bundle.
  void CheckBundle(const Record& record, Kind kind) {
    if (kind == Kind::kLogin) losses_at_login_ = losses();
    if (kind == Kind::kBundleDelimiter) {
      bundle_start_ = bundle_start_ ? std::nullopt : std::optional(record.number);
      bundled_ = 0;
    } else if (kind == Kind::kLogin || kind == Kind::kReconfigure) {
      bundle_start_.reset();
    } else if (bundle_start_ && ++bundled_ == kMaxBundlePackets + 1 &&
               losses() == losses_at_login_) {
      Report(kBundleTooLong, std::nullopt, {*bundle_start_, record.number},
             "a bundle holds more than {} packets", kMaxBundlePackets);
    }
  }

  Lineage LineageOf(const Message& message) const {
    const Kind kind = KindOf(message.type);
    if (kind != Kind::kEntityMetadata)
      return kind == Kind::kNamedEntitySpawn ? Lineage::kPlayer : Lineage::kLiving;
    const minecraft::Entity* entity = world().Find(message.entities[0]);
    if (entity == nullptr || !entity->is_living) return Lineage::kEntity;
    return entity->is_player ? Lineage::kPlayer : Lineage::kLiving;
  }

  void CheckMetadata(const Record& record, const Message& message, const Fields& entries) {
    const EntityId entity = message.entities[0];
    const Lineage lineage = LineageOf(message);
    std::bitset<256> seen;
    for (size_t i = 0; i < entries.size(); ++i) {
      const int64_t index = entries[i]["index"].integer();
      if (seen[index])
        Report(kRepeatedIndex, entity, {record.number}, "{} has index {} twice", message.name(),
               index);
      seen.set(index);
      const IndexInfo info = DescribeIndex(record.link->version, lineage, index);
      const std::string_view type = entries[i]["type"].tag_name();
      if (info.type.empty() || info.type == type) continue;
      Report(kWrongIndexType, entity, {record.number},
             "{} sends index {} ({}) as {}, and it must be {}", message.name(), index, info.name,
             type, info.type);
    }
  }

  std::optional<uint64_t> bundle_start_;
  size_t bundled_ = 0;
  uint64_t losses_at_login_ = 0;
  std::vector<EntityId> ids_;
};

Bearing BearingOf(const Message& message) {
  switch (KindOf(message.type)) {
    case Kind::kLogin:
    case Kind::kRespawn:
      return Bearing::kOnLink;
    case Kind::kSpawnEntity:
    case Kind::kSpawnEntityLiving:
    case Kind::kNamedEntitySpawn:
    case Kind::kSpawnEntityPainting:
    case Kind::kSpawnEntityExperienceOrb:
    case Kind::kSpawnEntityWeather:
    case Kind::kEntityDestroy:
    case Kind::kSetPassengers:
    case Kind::kAttachEntity:
      return Bearing::kOnEntity;
    default:
      return Bearing::kNone;
  }
}

}  // namespace

RuleBook GetRuleBook() {
  return {kProtocol, kRules, minecraft::RulesPerLink<JavaRules>, BearingOf};
}

}  // namespace wiretape::java
