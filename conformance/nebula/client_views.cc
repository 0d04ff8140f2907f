// What a client is left seeing: variables that never catch up, and riders that blink.

#include "conformance/nebula/rule_group.h"
#include "core/base/hash.h"

namespace wiretape::nebula {
namespace {

// A gateway may queue an entity's messages for this long.
constexpr int64_t kLongestQueue = 10 * kSecond;
constexpr int64_t kBlink = 2 * kSecond;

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
struct Relayed {
  uint32_t epoch = 0;
  Variables variables;  // The worker's latest.
  int64_t changed_ns = 0;
  bool awaited = false;
  std::map<uint32_t, Viewer> viewers;  // By link.
};

class ClientViewRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    const bool relevant =
        sent.id == Id::kEntitySpawn || sent.id == Id::kEntityVars || IsRemoval(sent.id);
    if (!relevant) return;
    if (sent.to.role == Role::kGateway) FromWorker(sent, {sent.about->net_id, sent.to.node});
    if (sent.to.role == Role::kClient) ToClient(sent, {sent.about->net_id, sent.from.node});
  }

 private:
  static Variables VariablesOf(const SentMessage& sent) {
    const ByteView vars =
        sent.id == Id::kEntitySpawn ? sent.message.As<Spawn>().vars : sent.message.As<Vars>().vars;
    return {Hash(vars), sent.number()};
  }

  void FromWorker(const SentMessage& sent, ViewKey key) {
    Relayed& relayed = relayed_[key];
    if (sent.about->epoch < relayed.epoch && mesh_.RestartsOf(CreatorOf(key.entity)) == 0) return;
    relayed.epoch = IsRemoval(sent.id) ? 0 : sent.about->epoch;
    relayed.variables = IsRemoval(sent.id) ? Variables() : VariablesOf(sent);
    relayed.changed_ns = mesh_.now_ns();
    if (sent.id == Id::kEntityVars && !std::exchange(relayed.awaited, true)) Await(key);
  }

  void Await(ViewKey key) {
    After(kLongestQueue, [=, this, since_ns = mesh_.now_ns()](bool due) {
      Relayed* relayed = relayed_.Find(key);
      if (!due || relayed == nullptr) return;
      relayed->awaited = relayed->changed_ns > since_ns;
      relayed->awaited ? Await(key) : Compare(key.entity, *relayed);
    });
  }

  void Compare(EntityId entity, const Relayed& relayed) {
    if (relayed.epoch == 0 || relayed.variables.record < mesh_.whole_since()) return;
    for (const auto& [link_id, viewer] : relayed.viewers) {
      const LinkState* link = mesh_.FindLink(link_id);
      if (link == nullptr || link->connection != viewer.connection || viewer.left ||
          viewer.variables.hash == relayed.variables.hash ||
          Elapsed(link->last_sent_ns, mesh_.now_ns()) > mesh_.slack_ns()) {
        continue;
      }
      return Report(
          kVariablesLost, entity,
          {relayed.variables.record, viewer.variables.record, link->last_record},
          "10 s after the worker's last variables reached the gateway, {} still shows others",
          link->link->ToString());
    }
  }

  void ToClient(const SentMessage& sent, ViewKey key) {
    Relayed& relayed = relayed_[key];
    const uint32_t link_id = sent.record.link->id;
    if (sent.id != Id::kEntitySpawn) {
      const auto found = relayed.viewers.find(link_id);
      if (found == relayed.viewers.end()) return;
      if (sent.id == Id::kEntityVars) {
        found->second.variables = VariablesOf(sent);
      } else if (found->second.carrier) {
        found->second.left = {sent.number(), sent.record.time_ns};
      } else {
        relayed.viewers.erase(found);
      }
      return;
    }

    if (!relayed.viewers.contains(link_id)) ForgetClosedLinks(relayed);
    const Container container = sent.message.As<Spawn>().container;
    const Viewer before = relayed.viewers[link_id];
    const bool in_view = before.connection == sent.link.connection && !before.left;
    const Viewer& viewer = relayed.viewers[link_id] = {
        sent.link.connection, in_view ? before.entered : sent.number(), VariablesOf(sent),
        container.index == Container::kDynamic ? std::optional(container.id) : std::nullopt};
    if (before.connection == viewer.connection && before.left && before.carrier == viewer.carrier)
      CheckBlink(sent, key, before);
  }

  void CheckBlink(const SentMessage& sent, ViewKey key, const Viewer& before) {
    const auto [left_record, left_ns] = *before.left;
    const Relayed* carrier = relayed_.Find({*before.carrier, key.channel});
    if (carrier == nullptr || Elapsed(left_ns, sent.record.time_ns) > kBlink ||
        left_record < sent.link.whole_since)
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
  void ForgetClosedLinks(Relayed& relayed) {
    if (relayed.viewers.size() < 8 || !std::has_single_bit(relayed.viewers.size())) return;
    std::erase_if(relayed.viewers, [&](const auto& entry) {
      const LinkState* link = mesh_.FindLink(entry.first);
      return link == nullptr || link->connection != entry.second.connection;
    });
  }

  RecentMap<ViewKey, Relayed> relayed_{kRememberedEntities};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeClientViewRules(RuleContext context) {
  return std::make_unique<ClientViewRules>(context);
}

}  // namespace wiretape::nebula
