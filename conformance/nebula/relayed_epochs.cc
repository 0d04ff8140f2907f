// The epochs that a gateway passes on. It drops what is below the epoch that it holds, and never
// makes one up, so each that it sends a client is no lower than before and came from a worker.

#include <algorithm>
#include <optional>
#include <vector>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

constexpr size_t kEpochsKeptAtAGateway = 8;  // For each entity.

// An epoch, and where the gateway first showed it to the client.
struct Shown {
  uint32_t epoch = 0;
  Moment moment;
};

// What a gateway has sent one client about an entity, while that stays in view.
struct ShownToClient {
  uint64_t connection = 0;
  uint16_t view_seq = 0;
  Shown reliable;   // The latest, by which the gateway has shown what it holds.
  Shown sequenced;  // The highest.
};

// An epoch that a worker has sent a gateway.
struct Received {
  uint32_t epoch;
  uint16_t worker;
  uint32_t link;
  uint64_t connection;
  uint64_t first_record;
};

// A worker's link to a gateway, of which the recording has the Hello.
struct WorkerLink {
  uint32_t link = 0;
  uint64_t hello_record = 0;
};

// What one gateway has been sent about an entity.
struct ReceivedByGateway {
  std::vector<Received> epochs;    // The one that came last is at the back.
  uint32_t highest_forgotten = 0;  // Of those that had to make room.

  // The latest message to a client that named as the owner a worker of which we have heard nothing
  // about the entity. That worker's link is not in the recording.
  std::optional<uint64_t> unrecorded_owner_record;

  std::optional<uint32_t> suspect_epoch;  // It is checked once, and not for every client.

  bool Has(uint32_t epoch) const { return std::ranges::count(epochs, epoch, &Received::epoch) > 0; }

  // A gateway may hold an old epoch for long, while it drops those of namesakes. So an epoch that
  // came over several connections is the first to lose an entry.
  void MakeRoom() {
    auto spare = std::ranges::find_if(epochs, [&](const Received& received) {
      return std::ranges::count(epochs, received.epoch, &Received::epoch) > 1;
    });
    if (spare == epochs.end()) {
      spare = epochs.begin();
      highest_forgotten = std::max(highest_forgotten, spare->epoch);
    }
    epochs.erase(spare);
  }
};

// The worker that a gateway's message gives as the entity's owner, or 0 if it gives none.
uint16_t OwnerNamedIn(const SentMessage& sent) {
  if (sent.id == Id::kEntitySpawn) return sent.message.As<Spawn>().owner_worker_index;
  return sent.id == Id::kWorldState ? sent.message.As<StateBatch>().worker_index : 0;
}

class RelayRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (sent.id == Id::kHello && sent.from.worker && sent.to.role == Role::kGateway) {
      worker_links_[ViewKey::AtNode(sent.to, *sent.from.worker)] = {sent.record.link->id,
                                                                    sent.number()};
    }
    if (!sent.has_own_epochs()) return;
    if (sent.from.worker && sent.to.role == Role::kGateway) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { OnReceived(sent, stated); });
    } else if (sent.from.role == Role::kGateway && sent.to.role == Role::kClient) {
      sent.ForEachEntityEpoch([&](EntityEpoch stated) { OnRelayed(sent, stated); });
    }
  }

 private:
  void OnReceived(const SentMessage& sent, EntityEpoch stated) {
    ReceivedByGateway& known = received_[ViewKey::AtNode(sent.to, stated.net_id)];
    std::vector<Received>& epochs = known.epochs;
    const auto is_this = [&](const Received& received) {
      return received.epoch == stated.epoch && received.connection == sent.link.connection;
    };
    if (!epochs.empty() && is_this(epochs.back())) return;
    if (const auto found = std::ranges::find_if(epochs, is_this); found != epochs.end()) {
      std::rotate(found, found + 1, epochs.end());
      return;
    }
    if (epochs.size() == kEpochsKeptAtAGateway) known.MakeRoom();
    epochs.push_back({.epoch = stated.epoch,
                      .worker = *sent.from.worker,
                      .link = sent.record.link->id,
                      .connection = sent.link.connection,
                      .first_record = sent.number()});
  }

  void OnRelayed(const SentMessage& sent, EntityEpoch stated) {
    if (IsRemoval(sent.id)) {
      shown_.Erase(ViewKey::OnLink(sent, stated.net_id));
      // A despawn at epoch 0 states none, and has a rule of its own.
      if (stated.epoch != 0) CheckOrigin(sent, stated);
      return;
    }
    ShownToClient& shown = shown_[ViewKey::OnLink(sent, stated.net_id)];
    if (shown.connection != sent.link.connection) shown = {.connection = sent.link.connection};
    if (sent.is_reliable()) {
      const bool was_reported = CheckOrder(sent, stated, shown);
      if (was_reported) return;
    } else if (stated.epoch > shown.sequenced.epoch) {
      // It is not judged, since it can overtake the despawn and the spawn that explain it.
      shown.sequenced = {stated.epoch, sent.moment()};
    }
    CheckOrigin(sent, stated);
  }

  // Returns whether the epoch has fallen.
  bool CheckOrder(const SentMessage& sent, EntityEpoch stated, ShownToClient& shown) {
    // A spawn that only updates an entity in view has view_seq 0.
    const uint16_t view_seq = sent.id == Id::kEntitySpawn ? sent.message.As<Spawn>().view_seq : 0;
    if (view_seq != 0 && view_seq != shown.view_seq) shown = {shown.connection, view_seq};
    for (Shown* earlier : {&shown.reliable, &shown.sequenced}) {
      if (earlier->moment.record < sent.from.gapless_since) *earlier = {};
    }

    // A reliable message may trail a sequenced one, but not for long, and never from epoch 0.
    const bool may_trail = stated.epoch != 0 && Elapsed(shown.sequenced.moment.time_ns,
                                                        sent.record.time_ns) <= kLongestWait;
    const Shown held =
        stated.epoch < shown.reliable.epoch || may_trail ? shown.reliable : shown.sequenced;
    const bool fell = stated.epoch < held.epoch;
    if (fell) {
      Report(kStaleRelayed, stated.net_id, {held.moment.record, sent.number()},
             "{} sends {} {} at epoch {}, though it already held epoch {}", sent.sender(),
             sent.receiver(), sent.message.name(), stated.epoch, held.epoch);
      shown.sequenced = {};
    }
    // Only a spawn or a state entry raises the epoch that a gateway holds. After a fall we follow
    // the lower epoch, so that one fault makes one finding.
    if (fell || sent.id == Id::kEntitySpawn || sent.id == Id::kWorldState)
      shown.reliable = {stated.epoch, sent.moment()};
    return fell;
  }

  void CheckOrigin(const SentMessage& sent, EntityEpoch stated) {
    if (received_.empty() || sent.record.link->is_sliced) return;
    const ViewKey key = ViewKey::AtNode(sent.from, stated.net_id);
    ReceivedByGateway& known = received_[key];
    if (known.Has(stated.epoch)) return;
    const uint16_t owner = OwnerNamedIn(sent);
    const bool is_owner_recorded = std::ranges::count(known.epochs, owner, &Received::worker) > 0 ||
                                   HasAllFrom(ViewKey::AtNode(sent.from, owner));
    if (owner != 0 && !is_owner_recorded) known.unrecorded_owner_record = sent.number();
    if (known.epochs.empty() || known.suspect_epoch == stated.epoch) return;
    known.suspect_epoch = stated.epoch;

    // The worker's link may be yet to show it.
    Defer(0, [=, this, moment = sent.moment(), sender = sent.sender(), receiver = sent.receiver(),
              message = sent.message.name()](bool /*due*/) {
      const ReceivedByGateway* now = received_.Find(key);
      if (now == nullptr || now->epochs.empty() || now->Has(stated.epoch)) return;
      const Received* proof = ProofOfNeverReceiving(key, *now, stated.epoch, moment);
      if (proof == nullptr) return;
      Report(kInventedEpoch, stated.net_id, {proof->first_record, moment.record},
             "{} sends {} {} at epoch {}, which no worker sent it; worker:{} sent epoch {}", sender,
             receiver, message, stated.epoch, proof->worker, proof->epoch);
    });
  }

  // Whether the recording has a worker's link to a gateway, from its Hello until now.
  bool HasAllFrom(ViewKey worker_at_gateway) const {
    const WorkerLink* known = worker_links_.Peek(worker_at_gateway);
    return known != nullptr && IsOpen(*known) && !mesh_.has_several_clocks();
  }

  bool IsOpen(const WorkerLink& known) const {
    const LinkState* link = mesh_.FindLink(known.link);
    const auto has_that_hello = [&](const LinkEnd& end) {
      return end.hello && end.hello->record == known.hello_record;
    };
    return link != nullptr && std::ranges::any_of(link->ends, has_that_hello);
  }

  // The nearest epoch that was received, or null if the recording could lack this one.
  const Received* ProofOfNeverReceiving(ViewKey key, const ReceivedByGateway& known, uint32_t epoch,
                                        Moment relayed) const {
    if (epoch == 0) return &known.epochs.back();  // No worker uses it.
    const Received* below = nullptr;
    for (const Received& received : known.epochs) {
      if (received.epoch < epoch && (below == nullptr || received.epoch > below->epoch))
        below = &received;
    }
    // It would have come after the next lower one of the same life. If there is none, it could have
    // come at any time.
    const std::optional<Moment> restart = workers_.LastRestartOf(CreatorOf(key.entity));
    if (below != nullptr && restart && restart->record < below->first_record &&
        Elapsed(restart->time_ns, relayed.time_ns) < kLongestUnseen)
      below = nullptr;
    const uint64_t since = below != nullptr ? below->first_record : 0;
    if (below == nullptr && mesh_.began_late()) return nullptr;
    if (since < mesh_.GaplessInto(key.place) || known.unrecorded_owner_record >= since)
      return nullptr;

    // Of several captures, one that has a worker's link may have stopped before that link ended.
    const auto is_still_recorded = [&](const Received& received) {
      const LinkState* link = mesh_.FindConnection(received.link, received.connection);
      return link == nullptr || link->last_sent_ns >= relayed.time_ns;
    };
    if (mesh_.has_several_clocks() && !std::ranges::all_of(known.epochs, is_still_recorded))
      return nullptr;
    const bool may_be_forgotten = epoch <= known.highest_forgotten;
    if (below != nullptr && !may_be_forgotten) return below;
    if (!may_be_forgotten && !received_.MayHaveDropped(key)) return &known.epochs.front();
    findings_.NoteForgotten(
        fmt::format("epochs that a gateway was sent, over the limit of {}", kEpochsKeptAtAGateway));
    return nullptr;
  }

  // By gateway, with the worker's index in place of an entity.
  RuleMemory<ViewKey, WorkerLink> worker_links_{
      findings_, "links of workers to gateways", kRememberedViews,
      [this](const ViewKey& /*key*/, const WorkerLink& known) { return !IsOpen(known); }};

  RuleMemory<ViewKey, ShownToClient> shown_{
      findings_, "pairs of entity and link", kRememberedViews,
      [this](const ViewKey& key, const ShownToClient& shown) {
        return mesh_.FindConnection(key.link_id(), shown.connection) == nullptr;
      }};
  RuleMemory<ViewKey, ReceivedByGateway> received_{
      findings_, "pairs of entity and gateway", kRememberedViews,
      [this](const ViewKey& key, const ReceivedByGateway& /*known*/) {
        return lives_.IsOver(key.entity);
      }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakeRelayRules(RuleContext context) {
  return std::make_unique<RelayRules>(context);
}

}  // namespace wiretape::nebula
