#include "conformance/minecraft/link_rules.h"

namespace wiretape::minecraft {
namespace {

class PerLink : public Rules {
 public:
  PerLink(Findings& findings, MakeLinkRules make) : findings_(findings), make_(make) {}

  void OnMessage(const Record& record, const Message& message) override {
    Of(record).OnMessage(record, message);
  }

  void OnEvent(const Record& record) override {
    if (record.kind == RecordKind::kOpen || record.kind == RecordKind::kClose) {
      if (links_.Find(record.link->id) != nullptr) Of(record).Finish();
      links_.Erase(record.link->id);
    } else if (record.link->id == NoLink().id) {
      ++losses_on_all_links_;
    } else {
      Of(record).OnLoss();
    }
  }

  void Finish() override {
    std::vector<uint32_t> ids = links_.Keys();
    std::ranges::sort(ids);
    for (const uint32_t id : ids) Of(id).Finish();
  }

 private:
  struct Entry {
    std::unique_ptr<LinkRules> rules;
    uint64_t losses_seen = 0;
  };

  LinkRules& Of(const Record& record) { return Of(record.link->id); }

  LinkRules& Of(uint32_t link_id) {
    Entry& entry = links_[link_id];
    if (entry.rules == nullptr) entry.rules = make_(findings_);
    if (std::exchange(entry.losses_seen, losses_on_all_links_) != losses_on_all_links_)
      entry.rules->OnLoss();
    return *entry.rules;
  }

  static constexpr size_t kRememberedLinks = 5000;

  Findings& findings_;
  MakeLinkRules make_;
  RecentMap<uint32_t, Entry> links_{kRememberedLinks};
  uint64_t losses_on_all_links_ = 0;
};

}  // namespace

LinkRules::LinkRules(const Codec& codec, Findings& findings, std::unique_ptr<ClientState> client)
    : codec_(codec), findings_(findings), client_(std::move(client)) {
  world().keeps_values = false;
}

void LinkRules::OnLoss() {
  world() = {};
  world().keeps_values = false;
  has_lost_packets_ = true;
}

void LinkRules::OnMessage(const Record& record, const Message& message) {
  Check(record, message);
  const Context context = record.context();
  if (context.from_client) return;
  if (!message.decoded() && MayHideEntities(message)) OnLoss();
  if (!message.decoded() || message.type->is_peripheral) return;
  decisions_.clear();
  client_->record_number = record.number;
  client_->Receive({record.from(), message, context, record.time_ns}, decisions_);
  if (world().player() != nullptr) has_lost_packets_ = false;
  for (const Anomaly& anomaly : world().anomalies()) ReportAnomaly(record, message, anomaly);
}

bool LinkRules::MayHideEntities(const Message& message) const {
  if (message.outcome == Outcome::kMalformed) return true;
  return message.opacity != Opacity::kNoLayout &&
         (message.type == nullptr || !message.type->is_peripheral);
}

const Rule* LinkRules::RuleFor(Anomaly::Kind kind) const {
  switch (kind) {
    case Anomaly::kUnknownEntity:
      return world().player() != nullptr ? &kUnknownEntity : nullptr;
    case Anomaly::kIdInUse:
      return &kIdInUse;
    case Anomaly::kUuidInUse:
      return &kUuidInUse;
    case Anomaly::kTypeChanged:
      return &kIndexChangedType;
    case Anomaly::kRidingCycle:
      return &kRidingCycle;
    case Anomaly::kNotFinite:
      return &kNotFinite;
    default:
      return nullptr;
  }
}

void LinkRules::ReportAnomaly(const Record& record, const Message& message,
                              const Anomaly& anomaly) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"names an entity that is not live", "names an entity that was just removed",
       "uses the id of a live entity", "uses the UUID of the live entity ",
       "changes a type: ", "makes the entity ride itself", "gives a position that is not finite"});
  const Rule* rule = RuleFor(anomaly.kind);
  if (rule == nullptr || TakeOver(record, message, anomaly)) return;
  Report(*rule, anomaly.entity, {anomaly.earlier.value_or(record.number), record.number}, "{} {}{}",
         message.name(), kWords[anomaly.kind], anomaly.detail);
}

void LinkRules::CheckIsListed(const Record& record, const Message& message) {
  const bool has_unknown_id = message.type == nullptr && message.outcome == Outcome::kOpaque &&
                              message.opacity == Opacity::kNoLayout;
  const Context context = record.context();
  if (!has_unknown_id || !codec_.CatalogFor(context)->has_every_id) return;
  Report(kUnlistedPacket, std::nullopt, {record.number},
         "version {} lists no packet with id {} from the {} in {}", context.version,
         message.header & codec_.traits().id_mask, record.from().role, Name(record.phase));
}

void LinkRules::CheckVelocity(const Record& record, const Message& message, Vector velocity) {
  constexpr double kFastest = 31200;
  const double fastest =
      std::abs(std::ranges::max(velocity, {}, [](double axis) { return std::abs(axis); }));
  if (fastest > kFastest)
    Report(kTooFast, message.subject(), {record.number}, "{} has a velocity of {}", message.name(),
           fastest);
}

std::unique_ptr<Rules> RulesPerLink(Findings& findings, MakeLinkRules make) {
  return std::make_unique<PerLink>(findings, make);
}

}  // namespace wiretape::minecraft
