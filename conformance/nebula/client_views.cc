// What a client is left seeing: variables that never catch up, and riders that blink.

#include "conformance/nebula/rule_group.h"
#include "core/base/hash.h"

namespace wiretape::nebula {
namespace {

// A gateway may queue an entity's messages for this long.
constexpr int64_t kLongestQueue = 10 * kSecond;
constexpr int64_t kLongestFlicker = 2 * kSecond;

struct Variables {
  uint64_t hash = 0;
  uint64_t record = 0;
};

struct Viewer {
  uint64_t connection = 0;
  uint64_t entered = 0;  // The record that brought the entity into view.
  Variables variables;
  std::optional<EntityId> carrier;
  std::optional<std::pair<uint64_t, int64_t>> left;  // The despawn's record and time.
};

// An entity at one gateway.
struct EntityAtGateway {
  uint32_t epoch = 0;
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
    if (sent.to.role == Role::kGateway) FromWorker(sent, {sent.entity->net_id, sent.to.node});
    if (sent.to.role == Role::kClient) ToClient(sent, {sent.entity->net_id, sent.from.node});
  }

 private:
  static Variables VariablesOf(const SentMessage& sent) {
    const ByteView vars =
        sent.id == Id::kEntitySpawn ? sent.message.As<Spawn>().vars : sent.message.As<Vars>().vars;
    return {Hash(vars), sent.number()};
  }

  void FromWorker(const SentMessage& sent, ViewKey key) {
    EntityAtGateway& at_gateway = at_gateways_[key];
    if (sent.entity->epoch < at_gateway.epoch && mesh_.RestartsOf(CreatorOf(key.entity)) == 0)
      return;
    at_gateway.epoch = IsRemoval(sent.id) ? 0 : sent.entity->epoch;
    at_gateway.variables = IsRemoval(sent.id) ? Variables() : VariablesOf(sent);
    at_gateway.changed_ns = mesh_.now_ns();
    if (sent.id == Id::kEntityVars && !std::exchange(at_gateway.comparison_pending, true))
      CompareOnceSettled(key);
  }

  void CompareOnceSettled(ViewKey key) {
    Defer(kLongestQueue, [=, this, since_ns = mesh_.now_ns()](bool due) {
      EntityAtGateway* at_gateway = at_gateways_.Find(key);
      if (!due || at_gateway == nullptr) return;
      at_gateway->comparison_pending = at_gateway->changed_ns > since_ns;
      at_gateway->comparison_pending ? CompareOnceSettled(key)
                                     : CompareVariables(key.entity, *at_gateway);
    });
  }

  void CompareVariables(EntityId entity, const EntityAtGateway& at_gateway) {
    if (at_gateway.epoch == 0 || at_gateway.variables.record < mesh_.gapless_since()) return;
    for (const auto& [link_id, viewer] : at_gateway.viewers) {
      const LinkState* link = mesh_.FindLink(link_id);
      if (link == nullptr || link->connection != viewer.connection || viewer.left ||
          viewer.variables.hash == at_gateway.variables.hash ||
          Elapsed(link->last_sent_ns, mesh_.now_ns()) > mesh_.slack_ns()) {
        continue;
      }
      return Report(
          kVariablesLost, entity,
          {at_gateway.variables.record, viewer.variables.record, link->last_record},
          "10 s after the worker's last variables reached the gateway, {} still shows others",
          link->link->ToString());
    }
  }

  void ToClient(const SentMessage& sent, ViewKey key) {
    EntityAtGateway& at_gateway = at_gateways_[key];
    const uint32_t link_id = sent.record.link->id;
    if (sent.id != Id::kEntitySpawn) {
      const auto found = at_gateway.viewers.find(link_id);
      if (found == at_gateway.viewers.end()) return;
      if (sent.id == Id::kEntityVars) {
        found->second.variables = VariablesOf(sent);
      } else if (found->second.carrier) {
        found->second.left = {sent.number(), sent.record.time_ns};
      } else {
        at_gateway.viewers.erase(found);
      }
      return;
    }

    if (!at_gateway.viewers.contains(link_id)) ForgetClosedLinks(at_gateway);
    const Container container = sent.message.As<Spawn>().container;
    const Viewer before = at_gateway.viewers[link_id];
    const bool in_view = before.connection == sent.link.connection && !before.left;
    const Viewer& viewer = at_gateway.viewers[link_id] = {
        sent.link.connection, in_view ? before.entered : sent.number(), VariablesOf(sent),
        container.index == Container::kDynamic ? std::optional(container.id) : std::nullopt};
    if (before.connection == viewer.connection && before.left && before.carrier == viewer.carrier)
      CheckFlicker(sent, key, before);
  }

  void CheckFlicker(const SentMessage& sent, ViewKey key, const Viewer& before) {
    const auto [left_record, left_ns] = *before.left;
    const EntityAtGateway* carrier = at_gateways_.Find({*before.carrier, key.channel});
    if (carrier == nullptr || Elapsed(left_ns, sent.record.time_ns) > kLongestFlicker ||
        left_record < sent.link.gapless_since)
      return;
    const auto seen = carrier->viewers.find(sent.record.link->id);
    if (seen == carrier->viewers.end() || seen->second.left || seen->second.entered > left_record)
      return;
    Report(kRiderFlicker, key.entity,
           {seen->second.entered, before.entered, left_record, sent.number()},
           "{} sees the entity vanish and return, while its carrier {} stays in view",
           sent.receiver(), *before.carrier);
  }

  // Only each time the table doubles, so that it stays cheap.
  void ForgetClosedLinks(EntityAtGateway& at_gateway) {
    if (at_gateway.viewers.size() < 8 || !std::has_single_bit(at_gateway.viewers.size())) return;
    std::erase_if(at_gateway.viewers, [&](const auto& entry) {
      const LinkState* link = mesh_.FindLink(entry.first);
      return link == nullptr || link->connection != entry.second.connection;
    });
  }

  RecentMap<ViewKey, EntityAtGateway> at_gateways_{kRememberedEntities};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeClientViewRules(RuleContext context) {
  return std::make_unique<ClientViewRules>(context);
}

}  // namespace wiretape::nebula
