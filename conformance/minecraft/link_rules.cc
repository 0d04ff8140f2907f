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
    if (record.kind == RecordKind::kOpen || record.kind == RecordKind::kClose)
      return links_.Erase(record.link->id);
    record.link->id == NoLink().id ? static_cast<void>(++losses_on_all_links_)
                                   : Of(record).OnLoss();
  }

 private:
  struct Entry {
    std::unique_ptr<LinkRules> rules;
    uint64_t losses_seen = 0;
  };

  LinkRules& Of(const Record& record) {
    Entry& entry = links_[record.link->id];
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
  ++losses_;
}

void LinkRules::OnMessage(const Record& record, const Message& message) {
  Check(record, message);
  const Context context = record.context();
  if (context.from_client) return;
  // It may have been a spawn or a removal.
  if (message.outcome == Outcome::kMalformed) OnLoss();
  if (!message.decoded()) return;
  decisions_.clear();
  client_->stamp = record.number;
  client_->Receive({record.from(), message, context, record.time_ns}, decisions_);
  if (world().player() != nullptr) has_lost_packets_ = false;
  for (const Oddity& oddity : world().oddities()) ReportOddity(record, message, oddity);
}

const Rule* LinkRules::RuleFor(Oddity::Kind kind) const {
  switch (kind) {
    case Oddity::kUnknownEntity:
      return world().player() != nullptr ? &kUnknownEntity : nullptr;
    case Oddity::kIdInUse:
      return &kIdInUse;
    case Oddity::kTypeChanged:
      return &kIndexChangedType;
    case Oddity::kRidingCycle:
      return &kRidingCycle;
    case Oddity::kNotFinite:
      return &kNotFinite;
    default:
      return nullptr;
  }
}

void LinkRules::ReportOddity(const Record& record, const Message& message, const Oddity& oddity) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"names an entity that is not live", "names an entity that was just removed",
       "uses the id of a live entity", "changes a type: ", "makes the entity ride itself",
       "gives a position that is not finite"});
  if (const Rule* rule = RuleFor(oddity.kind)) {
    Report(*rule, oddity.entity, {oddity.earlier.value_or(record.number), record.number}, "{} {}{}",
           message.name(), kWords[oddity.kind], oddity.detail);
  }
}

void LinkRules::CheckVelocity(const Record& record, const Message& message, Vector velocity) {
  constexpr double kFastest = 31200;
  const double fastest =
      std::abs(std::ranges::max(velocity, {}, [](double axis) { return std::abs(axis); }));
  if (fastest > kFastest)
    Report(kTooFast, message.entities[0], {record.number}, "{} has a velocity of {}",
           message.name(), fastest);
}

std::unique_ptr<Rules> RulesPerLink(Findings& findings, MakeLinkRules make) {
  return std::make_unique<PerLink>(findings, make);
}

}  // namespace wiretape::minecraft
