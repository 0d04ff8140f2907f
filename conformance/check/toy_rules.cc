#include "conformance/check/toy_rules.h"

#include <array>
#include <map>

#include "core/testing/toy_protocol.h"

namespace wiretape::toy {
namespace {

class ToyRules : public Rules {
 public:
  explicit ToyRules(Findings& findings) : findings_(findings) {}

  void OnMessage(const Record& record, const Message& message) override {
    if (!message.decoded() || !message.subject() || lost_track_) return;
    const EntityId id = *message.subject();
    if (message.name() == "Spawn") OnSpawn(record, id);
    if (message.name() == "Remove") spawn_record_.erase(id);
    if (message.name() == "Move" && !spawn_record_.contains(id)) {
      findings_.Report(GetCodec(), kNotSpawned, id, {record.number}, "it moves unseen");
    }
  }

  void OnEvent(const Record& record) override {
    if (record.kind == RecordKind::kGap) lost_track_ = true;
  }

 private:
  void OnSpawn(const Record& record, EntityId id) {
    const auto [first, added] = spawn_record_.emplace(id, record.number);
    if (!added) {
      findings_.Report(GetCodec(), kSpawnedTwice, id, {first->second, record.number},
                       "it is there already");
    }
    if (spawn_record_.size() > kMaxEntities) {
      findings_.NoteForgotten("entities, over the limit of 50");
      lost_track_ = true;
    }
  }

  Findings& findings_;
  std::map<EntityId, uint64_t> spawn_record_;
  bool lost_track_ = false;
};

std::unique_ptr<Rules> MakeRules(Findings& findings) {
  return std::make_unique<ToyRules>(findings);
}

constexpr std::array kRules = {&kNotSpawned, &kSpawnedTwice};
constexpr RuleBook kRuleBook = {.rules = kRules, .make = MakeRules};

}  // namespace

const ProtocolList& ProtocolsWithRules() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .rules = &kRuleBook}};
  return kProtocols;
}

}  // namespace wiretape::toy
