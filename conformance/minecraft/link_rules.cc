#include "conformance/minecraft/link_rules.h"

#include <algorithm>
#include <cmath>

namespace wiretape::minecraft {
namespace {

// 3.9 blocks a tick.
constexpr double kMaxVelocity = 31200;

// These follow the packet's name in a finding, and the anomaly's detail follows them.
std::string_view WordsFor(Anomaly::Kind kind) {
  switch (kind) {
    case Anomaly::kUnknownEntity:
      return "names an entity that is not live";
    case Anomaly::kJustRemoved:
      return "names an entity that was just removed";
    case Anomaly::kIdInUse:
      return "uses the id of a live entity";
    case Anomaly::kUuidInUse:
      return "uses the UUID of the live entity ";
    case Anomaly::kTypeChanged:
      return "changes a type: ";
    case Anomaly::kRidingCycle:
      return "makes the entity ride itself";
    case Anomaly::kNotFinite:
      return "gives a position that is not finite";
  }
  return {};
}

}  // namespace

LinkRules::LinkRules(const Codec& codec, Findings& findings, MakeClient make_client,
                     const RuleLimits& limits)
    : codec_(codec),
      findings_(findings),
      client_(make_client({.keeps_values = false, .limits = limits.world})) {}

void LinkRules::OnLoss() {
  client_->ForgetWorld();
  has_lost_packets_ = true;
}

void LinkRules::OnMessage(const Record& record, const Message& message) {
  Check(record, message);
  const Context context = record.context();
  if (context.from_client) return;
  if (!message.decoded() && MayHideEntities(message)) OnLoss();
  if (!message.decoded() || message.type->is_peripheral) return;
  decisions_.clear();
  client_->set_record_number(record.number);
  client_->Receive({record.from(), message, context, record.time_ns}, decisions_);
  if (world().player() != nullptr) has_lost_packets_ = false;
  for (const Anomaly& anomaly : world().anomalies()) ReportAnomaly(record, message, anomaly);

  // What the world could not hold is as good as lost: later packets about it must not be blamed.
  if (!world().exceeded_limit().empty()) {
    findings_.NoteForgotten(world().exceeded_limit());
    OnLoss();
  }
}

void LinkRules::NoteForgotten(std::string_view what, size_t limit) {
  findings_.NoteForgotten(fmt::format("{}, over the limit of {}", what, limit));
}

bool LinkRules::MayHideEntities(const Message& message) const {
  if (message.outcome == Outcome::kMalformed) return true;
  // Every packet that spawns or removes has a layout.
  if (message.opacity == Opacity::kNoLayout) return false;
  return message.type == nullptr || !message.type->is_peripheral;
}

const Rule* LinkRules::RuleFor(Anomaly::Kind kind) const {
  switch (kind) {
    case Anomaly::kUnknownEntity:
      // Without the login, the entity may have spawned before the recording began.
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
  const Rule* rule = RuleFor(anomaly.kind);
  if (rule == nullptr) return;
  const bool is_held_back = ExcuseOrDefer(record, message, anomaly);
  if (is_held_back) return;
  Report(*rule, anomaly.entity, {anomaly.earlier.value_or(record.number), record.number}, "{} {}{}",
         message.name(), WordsFor(anomaly.kind), anomaly.detail);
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
  const double fastest =
      std::max({std::abs(velocity[0]), std::abs(velocity[1]), std::abs(velocity[2])});
  if (fastest <= kMaxVelocity) return;
  Report(kTooFast, message.subject(), {record.number}, "{} has a velocity of {}", message.name(),
         fastest);
}

}  // namespace wiretape::minecraft
