#include "conformance/bedrock/rule_book.h"

#include "core/bedrock/codec.h"
#include "core/bedrock/key_types.h"
#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "replayer/bedrock/state.h"

namespace wiretape::bedrock {
namespace {

class BedrockRules : public minecraft::LinkRules {
 public:
  explicit BedrockRules(Findings& findings) : LinkRules(GetCodec(), findings, MakeClientState()) {}

 private:
  const Rule* RuleFor(minecraft::Anomaly::Kind kind) const override {
    return kind == minecraft::Anomaly::kTypeChanged ? &kKeyChangedType : LinkRules::RuleFor(kind);
  }

  void Check(const Record& record, const Message& message) override {
    CheckIsListed(record, message);
    if (!message.decoded()) return;
    switch (IdOf(message)) {
      case Id::kAddActor:
        return CheckLists(record, message, message.As<AddActor>());
      case Id::kAddPlayer:
        return CheckLists(record, message, message.As<AddPlayer>());
      case Id::kAddItemActor:
        return CheckLists(record, message, message.As<AddItemActor>());
      case Id::kSetActorData:
        return CheckLists(record, message, message.As<SetActorData>());
      case Id::kSetActorLink:
        return CheckLink(record, message, message.As<SetActorLink>().link);
      default:
        return;
    }
  }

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
    if (link.type > 2)
      Report(kUnknownLinkType, link.rider_id, {record.number}, "{} has a link of type {}",
             message.name(), link.type);
  }

  std::vector<uint32_t> keys_;
};

}  // namespace

constinit const RuleBook kRuleBook = {.rules = kRules,
                                      .make = minecraft::RulesPerLink<BedrockRules>};

}  // namespace wiretape::bedrock
