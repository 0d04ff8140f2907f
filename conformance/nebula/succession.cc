// What must go with a change of holder: a transfer, a true redirect, and a word from the new
// holder.
//
// Each of these may be recorded on another link a little later, so the checks wait. They read the
// lives as the authority rules leave them.

#include <algorithm>

#include "conformance/nebula/rule_group.h"

namespace wiretape::nebula {
namespace {

class SuccessionRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (!sent.from.worker) return;
    if (sent.id == Id::kGhostSpawn) CheckAuthorityTaken(sent);
    if (sent.id == Id::kAuthorityTransfer) AwaitAnnouncement(sent);
    if (sent.id == Id::kEntityRedirect) CheckRedirect(sent, sent.message.As<Redirect>());
  }

 private:
  // A GhostSpawn goes to the worker that held the entity at the last known epoch below its own.
  // That is normal after a transfer, which another link may be yet to show.
  void CheckAuthorityTaken(const SentMessage& sent) {
    const EntityEpoch stated = *sent.entity;
    const Life* life = lives_.Find(stated.net_id);
    if (life == nullptr || life->ended_ns) return;
    const auto above =
        std::ranges::lower_bound(life->claims, stated.epoch, {}, &AuthorityClaim::epoch);
    if (above == life->claims.begin()) return;
    const AuthorityClaim held = *(above - 1);
    if (held.worker != sent.to.worker) return;
    Defer(0, [=, this, record = sent.number(), sender = sent.sender()](bool /*due*/) {
      const Life* now = lives_.Find(stated.net_id);
      const bool is_gone = now == nullptr || now->claims.empty() ||
                           now->claims.front().epoch > held.epoch || now->first_record > record;
      if (is_gone || held.first_seen.record < mesh_.GaplessFrom(held.worker)) return;
      const auto shows_handover = [&](const AuthorityClaim& claim) {
        return claim.epoch > held.epoch &&
               (claim.epoch < stated.epoch || (claim.epoch == stated.epoch && claim.handover));
      };
      if (std::ranges::any_of(now->claims, shows_handover)) return;
      Report(kAuthorityTaken, stated.net_id, {held.first_seen.record, record},
             "worker:{} holds the entity at epoch {}, and gives it up to a GhostSpawn from {} at "
             "epoch {}",
             held.worker, held.epoch, sender, stated.epoch);
    });
  }

  void AwaitAnnouncement(const SentMessage& sent) {
    Defer(kLongestWait, [this, given = *sent.entity, record = sent.number(),
                         since_ns = mesh_.now_ns()](bool due) {
      if (!due) return;
      const Life* life = lives_.Find(given.net_id);
      if (life == nullptr || life->claims.empty()) return;
      const AuthorityClaim& last = life->claims.back();
      const bool is_that_transfer = last.handover && last.handover->sent.record == record;
      if (!is_that_transfer || last.announced) return;
      if (record < mesh_.GaplessFrom(last.worker) ||
          last.worker_restarts != workers_.RestartsOf(last.worker))
        return;
      // Its silence proves nothing unless the recording shows it sending other things by then.
      const Moment heard = workers_.LastHeardFrom(last.worker);
      if (heard.record < record || Elapsed(since_ns, heard.time_ns) < kLongestWait) return;
      Report(kUnannounced, given.net_id, {record, heard.record},
             "worker:{} was given the entity at epoch {}, and has not mentioned it 10 s later",
             last.worker, given.epoch);
    });
  }

  // Whether the giver has lately handed the entity to that worker. A redirect can be held up for so
  // long that the entity has come back and left again.
  bool HasJustGiven(const Life& life, uint16_t giver, uint16_t receiver, int64_t now_ns) const {
    const auto is_that_handover = [&](const AuthorityClaim& before, const AuthorityClaim& after) {
      return before.worker == giver && after.worker == receiver &&
             Elapsed(after.first_seen.time_ns, now_ns) <= kLongestWait + mesh_.slack_ns();
    };
    return std::ranges::adjacent_find(life.claims, is_that_handover) != life.claims.end();
  }

  // Whether the worker got the entity, after that epoch, from a holder that the recording lacks.
  static bool FollowsAnUnseenHolder(const Life& life, uint16_t worker, uint32_t epoch) {
    const auto skips_to_worker = [&](const AuthorityClaim& before, const AuthorityClaim& after) {
      return after.worker == worker && after.epoch > epoch && after.epoch != before.epoch + 1;
    };
    return std::ranges::adjacent_find(life.claims, skips_to_worker) != life.claims.end();
  }

  // The gateway now drops all that the sender says of the entity, so it must not still hold it.
  void AwaitHandover(const SentMessage& sent, const Redirect& redirect,
                     const AuthorityClaim& held) {
    // A redirect that was held up may belong to an earlier time that the sender held it.
    const int64_t wait_ns = kLongestWait + mesh_.slack_ns();
    if (held.epoch != kFirstEpoch && Elapsed(held.first_seen.time_ns, mesh_.now_ns()) <= wait_ns)
      return;
    Defer(kLongestWait, [=, this, moment = sent.moment(), gateway = sent.receiver()](bool due) {
      if (!due) return;
      const Life* now = lives_.Find(redirect.net_id);
      if (now == nullptr || now->claims.empty() || now->may_be_shared) return;
      const AuthorityClaim& newest = now->claims.back();
      const bool is_same_claim = newest.first_seen.record == held.first_seen.record;
      if (!is_same_claim || Elapsed(moment.time_ns, now->last_seen_ns) <= kLongestWait) return;
      if (newest.last_record < moment.record) return;
      Report(kWrongRedirect, redirect.net_id, {moment.record, newest.last_record},
             "worker:{} redirects {} to worker:{}, but still holds the entity 10 s later",
             held.worker, gateway, redirect.new_worker_index);
    });
  }

  // A handover adds exactly 1, so the redirect must name who has the epoch after the sender's last.
  void CheckRedirect(const SentMessage& sent, const Redirect& redirect) {
    const uint16_t giver = *sent.from.worker;
    if (redirect.new_worker_index == giver) {
      Report(kWrongRedirect, redirect.net_id, {sent.number()}, "{} redirects {} to itself",
             sent.sender(), sent.receiver());
      return;
    }
    const Life* life = lives_.Find(redirect.net_id);
    if (life == nullptr) return;
    const auto last_held =
        std::find_if(life->claims.rbegin(), life->claims.rend(),
                     [&](const AuthorityClaim& claim) { return claim.worker == giver; });
    if (last_held == life->claims.rend() || last_held->last_record < sent.from.gapless_since)
      return;
    if (sent.record.link->is_sliced) return;
    if (last_held == life->claims.rbegin()) AwaitHandover(sent, redirect, *last_held);
    Defer(0, [=, this, next_epoch = last_held->epoch + 1, moment = sent.moment(),
              gateway = sent.receiver()](bool /*due*/) {
      Life* now = lives_.Find(redirect.net_id);
      if (now == nullptr || now->may_be_shared || now->first_record > moment.record) return;
      const AuthorityClaim* next = now->At(next_epoch);
      if (next == nullptr || next->worker == giver || next->worker == redirect.new_worker_index)
        return;
      if (HasJustGiven(*now, giver, redirect.new_worker_index, moment.time_ns)) return;
      if (FollowsAnUnseenHolder(*now, redirect.new_worker_index, next_epoch)) return;
      Report(kWrongRedirect, redirect.net_id, {next->first_seen.record, moment.record},
             "worker:{} redirects {} to worker:{}, but worker:{} has the entity at epoch {}", giver,
             gateway, redirect.new_worker_index, next->worker, next->epoch);
    });
  }
};

}  // namespace

std::unique_ptr<RuleGroup> MakeSuccessionRules(RuleContext context) {
  return std::make_unique<SuccessionRules>(context);
}

}  // namespace wiretape::nebula
