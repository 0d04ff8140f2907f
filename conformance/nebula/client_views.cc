// What a client is left seeing: variables that never catch up, and riders that flicker.

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include "conformance/nebula/rule_group.h"
#include "core/base/hash.h"

namespace wiretape::nebula {
namespace {

// A rider that is out of view for longer is assumed to have really left and come back.
constexpr int64_t kLongestFlicker = 2 * kSecond;

// A table of viewers is not searched for closed links while it is smaller than this.
constexpr size_t kFewestViewersToPrune = 8;

// An entity's variables, as one message gave them.
struct Variables {
  uint64_t hash = 0;
  uint64_t record = 0;
};

// The despawn that took an entity out of a client's view.
struct LeftView {
  uint64_t record;
  int64_t time_ns;
};

// What one client has been told about an entity.
struct Viewer {
  uint64_t connection = 0;
  uint8_t gateway_side = 0;  // Of the link.
  uint64_t entered = 0;      // The record that brought the entity into view.
  Variables variables;
  std::optional<EntityId> carrier;
  std::optional<LeftView> left;  // Only a rider is remembered after it has left the view.
};

// What a gateway has been told about an entity, and what it has passed on.
struct EntityAtGateway {
  uint32_t epoch = 0;   // It is 0 once the entity is removed.
  Variables variables;  // The worker's latest.
  int64_t changed_ns = 0;
  bool comparison_pending = false;
  std::map<uint32_t, Viewer> viewers;  // By link.
};

class ClientViewRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    const bool relevant =
        sent.id == Id::kEntitySpawn || sent.id == Id::kEntityVars || IsRemoval(sent.id);
    if (!relevant) return;
    const EntityId entity = sent.entity->net_id;
    if (sent.to.role == Role::kGateway) FromWorker(sent, ViewKey::AtNode(sent.to, entity));
    if (sent.to.role != Role::kClient) return;
    if (sent.id == Id::kEntitySpawn) {
      SpawnToClient(sent, ViewKey::AtNode(sent.from, entity));
    } else {
      UpdateToClient(sent, ViewKey::AtNode(sent.from, entity));
    }
  }

 private:
  static Variables VariablesOf(const SentMessage& sent) {
    const ByteView vars =
        sent.id == Id::kEntitySpawn ? sent.message.As<Spawn>().vars : sent.message.As<Vars>().vars;
    return {.hash = Hash(vars), .record = sent.number()};
  }

  void FromWorker(const SentMessage& sent, ViewKey key) {
    EntityAtGateway& known = at_gateways_[key];
    // The gateway drops a former owner's message. After a restart a lower epoch may be a new life.
    if (sent.entity->epoch < known.epoch &&
        !lives_.MayBeYoungerThan(key.entity, known.variables.record))
      return;
    known.epoch = IsRemoval(sent.id) ? 0 : sent.entity->epoch;
    known.variables = IsRemoval(sent.id) ? Variables() : VariablesOf(sent);
    known.changed_ns = mesh_.now_ns();
    if (sent.id == Id::kEntityVars && !known.comparison_pending) {
      known.comparison_pending = true;
      CompareOnceSettled(key);
    }
  }

  // A client may lag while the variables keep changing, so this waits until they have been still.
  void CompareOnceSettled(ViewKey key) {
    Defer(kLongestWait, [=, this, since_ns = mesh_.now_ns()](bool due) {
      if (!due) return;
      EntityAtGateway* known = at_gateways_.Find(key);
      if (known == nullptr) return;
      if (known->changed_ns > since_ns) {
        CompareOnceSettled(key);
        return;
      }
      known->comparison_pending = false;
      CompareVariables(key, *known);
    });
  }

  // Reports the first client that differs.
  void CompareVariables(ViewKey key, const EntityAtGateway& known) {
    if (known.epoch == 0 || known.variables.record < mesh_.GaplessInto(key.place)) return;
    for (const auto& [link_id, viewer] : known.viewers) {
      const LinkState* link = mesh_.FindConnection(link_id, viewer.connection);
      if (link == nullptr ||
          viewer.variables.record < link->ends[viewer.gateway_side].gapless_since)
        continue;
      if (viewer.left || viewer.variables.hash == known.variables.hash) continue;
      // A link that has fallen silent may be dead, or no longer recorded.
      if (Elapsed(link->last_sent_ns, mesh_.now_ns()) > mesh_.slack_ns()) continue;
      Report(kVariablesLost, key.entity,
             {known.variables.record, viewer.variables.record, link->last_record},
             "10 s after the worker's last variables reached the gateway, {} still shows others",
             link->link->ToString());
      return;
    }
  }

  // The message is new variables, or a removal.
  void UpdateToClient(const SentMessage& sent, ViewKey key) {
    std::map<uint32_t, Viewer>& viewers = at_gateways_[key].viewers;
    const auto found = viewers.find(sent.record.link->id);
    if (found == viewers.end()) return;
    Viewer& viewer = found->second;
    if (sent.id == Id::kEntityVars) {
      viewer.variables = VariablesOf(sent);
    } else if (viewer.carrier) {
      viewer.left = {.record = sent.number(), .time_ns = sent.record.time_ns};
    } else {
      viewers.erase(found);
    }
  }

  void SpawnToClient(const SentMessage& sent, ViewKey key) {
    EntityAtGateway& known = at_gateways_[key];
    const uint32_t link_id = sent.record.link->id;
    if (!known.viewers.contains(link_id)) ForgetClosedLinks(known);
    Viewer& viewer = known.viewers[link_id];
    const Viewer before = viewer;
    const bool same_connection = before.connection == sent.link.connection;
    const bool was_in_view = same_connection && !before.left;
    viewer = {.connection = sent.link.connection,
              .gateway_side = sent.record.sender,
              .entered = was_in_view ? before.entered : sent.number(),
              .variables = VariablesOf(sent)};
    const Container container = sent.message.As<Spawn>().container;
    if (container.index == Container::kDynamic) viewer.carrier = container.id;
    if (same_connection && before.left && before.carrier == viewer.carrier)
      CheckFlicker(sent, key, before);
  }

  // The rider is back in view, on the same carrier.
  void CheckFlicker(const SentMessage& sent, ViewKey key, const Viewer& before) {
    const LeftView left = *before.left;
    const EntityAtGateway* carrier = at_gateways_.Find({*before.carrier, key.place});
    if (carrier == nullptr || left.record < sent.from.gapless_since) return;
    if (Elapsed(left.time_ns, sent.record.time_ns) > kLongestFlicker) return;
    const auto found = carrier->viewers.find(sent.record.link->id);
    if (found == carrier->viewers.end()) return;
    const Viewer& of_carrier = found->second;
    const bool carrier_stayed = !of_carrier.left && of_carrier.entered <= left.record;
    if (!carrier_stayed) return;
    Report(kRiderFlicker, key.entity,
           {of_carrier.entered, before.entered, left.record, sent.number()},
           "{} sees the entity vanish and return, while its carrier {} stays in view",
           sent.receiver(), *before.carrier);
  }

  // It searches only each time the table doubles, so that it stays cheap.
  void ForgetClosedLinks(EntityAtGateway& known) {
    const size_t size = known.viewers.size();
    if (size < kFewestViewersToPrune || !std::has_single_bit(size)) return;
    std::erase_if(known.viewers, [&](const auto& entry) {
      return mesh_.FindConnection(entry.first, entry.second.connection) == nullptr;
    });
  }

  bool HasEnded(ViewKey key, const EntityAtGateway& known) const {
    const auto is_watching = [&](const auto& entry) {
      return !entry.second.left &&
             mesh_.FindConnection(entry.first, entry.second.connection) != nullptr;
    };
    return (known.epoch == 0 || lives_.IsOver(key.entity)) &&
           std::ranges::none_of(known.viewers, is_watching);
  }

  RuleMemory<ViewKey, EntityAtGateway> at_gateways_{
      findings_, "pairs of entity and gateway", kRememberedViews,
      [this](const ViewKey& key, const EntityAtGateway& known) { return HasEnded(key, known); }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeClientViewRules(RuleContext context) {
  return std::make_unique<ClientViewRules>(context);
}

}  // namespace wiretape::nebula
