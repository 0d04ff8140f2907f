#include "conformance/bedrock/rule_book.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "conformance/minecraft/rules_per_link.h"
#include "core/bedrock/codec.h"
#include "core/bedrock/key_types.h"
#include "core/bedrock/names.h"
#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "replayer/bedrock/state.h"

namespace wiretape::bedrock {
namespace {

class BedrockRules : public minecraft::LinkRules {
 public:
  BedrockRules(Findings& findings, const minecraft::RuleLimits& limits)
      : LinkRules(GetCodec(), findings, MakeClientState, limits) {}

 private:
  const Rule* RuleFor(minecraft::Anomaly::Kind kind) const override {
    return kind == minecraft::Anomaly::kTypeChanged ? &kKeyChangedType : LinkRules::RuleFor(kind);
  }

  void Check(const Record& record, const Message& message) override {
    CheckIsListed(record, message);
    if (!message.decoded()) return;
    switch (IdOf(message)) {
      case Id::kAddActor:
        CheckLists(record, message, message.As<AddActor>());
        return;
      case Id::kAddPlayer:
        CheckLists(record, message, message.As<AddPlayer>());
        return;
      case Id::kAddItemActor:
        CheckLists(record, message, message.As<AddItemActor>());
        return;
      case Id::kSetActorData:
        CheckLists(record, message, message.As<SetActorData>());
        return;
      case Id::kSetActorLink:
        CheckLink(record, message, message.As<SetActorLink>().link);
        return;
      default:
        return;
    }
  }

  // Checks the packet's actor data, and its links if it has any.
  void CheckLists(const Record& record, const Message& message, const auto& packet) {
    keys_.clear();
    for (const DataEntry& entry : packet.data) {
      keys_.push_back(entry.key);
      const std::optional<DataEntry::Type> meant = TypeOfKey(entry.key);
      if (!meant || *meant == entry.type) continue;
      Report(kWrongKeyType, packet.runtime_id, {record.number},
             "{} sends key {} ({}) as {}, where real servers send {}", message.name(), entry.key,
             KeyName(entry.key), kDataTypeNames[entry.type], kDataTypeNames[*meant]);
    }
    std::ranges::sort(keys_);
    if (const auto repeated = std::ranges::adjacent_find(keys_); repeated != keys_.end()) {
      Report(kRepeatedKey, packet.runtime_id, {record.number}, "{} has key {} twice",
             message.name(), *repeated);
    }
    if constexpr (requires { packet.links; }) {
      for (const ActorLink& link : packet.links) CheckLink(record, message, link);
    }
  }

  void CheckLink(const Record& record, const Message& message, const ActorLink& link) {
    if (link.type <= kPassenger) return;
    Report(kUnknownLinkType, link.rider_id, {record.number}, "{} has a link of type {}",
           message.name(), link.type);
  }

  std::vector<uint32_t> keys_;  // Scratch space, kept to spare an allocation for each packet.
};

}  // namespace

std::unique_ptr<Rules> MakeRules(Findings& findings, const minecraft::RuleLimits& limits) {
  return minecraft::RulesPerLink<BedrockRules>(findings, limits);
}

namespace {

std::unique_ptr<Rules> MakeWithUsualLimits(Findings& findings) { return MakeRules(findings, {}); }

}  // namespace

constinit const RuleBook kRuleBook = {.rules = kRules, .make = MakeWithUsualLimits};

}  // namespace wiretape::bedrock
