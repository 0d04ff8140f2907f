#include "conformance/loaded/link_histories.h"

#include <fmt/format.h>

#include <utility>

#include "conformance/check/shared_rules.h"

namespace wiretape::loaded {

LinkHistories::LinkHistories(const LoadedCodec& codec, const Nodes& nodes, const Holders& holders,
                             DeferredChecks& deferred, Findings& findings)
    : codec_(codec),
      nodes_(nodes),
      holders_(holders),
      deferred_(deferred),
      findings_(findings),
      histories_(findings, "pairs of entity and link", kRemembered,
                 [this](const EntityOnLink& key, const History& history) {
                   const LinkFacts* link = nodes_.Find(key.link_id);
                   return history.removal || link == nullptr || link->is_closed;
                 }) {}

void LinkHistories::On(const SentMessage& sent, const Mention& mention) {
  const Record& record = sent.record;
  const EntityOnLink key{mention.entity, record.link->id, record.sender};
  History& history = histories_[key];
  if (history.connection != sent.link.connection) history = {.connection = sent.link.connection};
  const bool creates = sent.mark() == MessageMark::kSpawn || sent.mark() == MessageMark::kTransfer;
  const bool may_trail_a_removal =
      !sent.is_reliable() && sent.mark() != MessageMark::kSpawn && history.last_removal_ns &&
      Elapsed(*history.last_removal_ns, record.time_ns) < kLongestOvertaking;
  if (may_trail_a_removal) return;

  if (!creates && codec_.facts().has_spawn) CheckIsLive(sent, key, history);
  if (mention.epoch && codec_.IsAuthority(sent.sender().role))
    FollowEpoch(sent, key, *mention.epoch, history);
  if (sent.mark() == MessageMark::kRemove) {
    history.removal = record.number;
    history.last_removal_ns = record.time_ns;
  } else if (creates || !codec_.facts().has_spawn) {
    history.last_spawn = record.number;
    history.epoch_of_spawn = mention.epoch.value_or(0);
    history.removal.reset();
    history.is_reported_unknown = false;
  }
}

void LinkHistories::FollowEpoch(const SentMessage& sent, const EntityOnLink& key, uint64_t epoch,
                                History& history) {
  const Record& record = sent.record;
  Highest& highest = history.highest[static_cast<size_t>(record.delivery)];
  const bool has_fallen = epoch < highest.epoch;
  if (has_fallen && sent.may_be_disordered() && !history.removal &&
      Elapsed(highest.since_ns, record.time_ns) < kLongestOvertaking) {
    findings_.NoteLeftAlone(
        "a lower epoch less than 2 s after a higher one, since the network may have swapped the "
        "two; in a capture at the sender, --captured-at rules that out");
    return;
  }
  if (has_fallen) ReportFall(sent, key, epoch, history);
  // After what may be the start of a new life, the other class is followed afresh.
  if (sent.mark() == MessageMark::kSpawn && (has_fallen || history.removal)) history.highest = {};
  const int64_t since_ns = epoch == highest.epoch ? highest.since_ns : record.time_ns;
  highest = {.epoch = epoch, .record = record.number, .since_ns = since_ns};
}

// An epoch may fall only when the id has a new life.
void LinkHistories::ReportFall(const SentMessage& sent, const EntityOnLink& key, uint64_t epoch,
                               const History& history) {
  const Highest& highest = history.highest[static_cast<size_t>(sent.record.delivery)];
  const bool lives_end = codec_.facts().has_remove;
  std::string_view doubt;
  if (history.removal) {
    doubt = "; it had removed the entity, so this may be a new life";
  } else if (sent.link.last_restart > highest.record) {
    doubt = "; a hello lies between the two, so this may be a new session";
  } else if (lives_end && nodes_.HasLoss(sent, highest.record)) {
    doubt = "; the recording has a gap, which may hide a new life";
  } else if (holders_.MayHaveEndedSince(key.entity, highest.record)) {
    doubt = "; the entity has ended elsewhere, so this may be a new life";
  } else if (lives_end && sent.mark() == MessageMark::kSpawn && sent.may_be_disordered()) {
    doubt = "; the network may have lost a removal, so this may be a new life";
  }
  ReportUnlessSpawned(
      sent, doubt.empty() ? kBackwards : kPossibleReuse, key, highest.record, epoch,
      fmt::format(
          "{} sends {} {} at epoch {}, after epoch {} on the same link and delivery class{}",
          sent.record.from().Label(), sent.record.to().Label(), sent.message.name(), epoch,
          highest.epoch, doubt));
}

bool LinkHistories::IsKnownToReceiver(const SentMessage& sent, const EntityOnLink& key,
                                      const History& history) {
  if (history.last_spawn && !history.removal) return true;
  // A client hears of an entity from one server, unless that has handed it over.
  const bool hears_from_others =
      sent.receiver().role != kClientRole || holders_.HasChangedHands(key.entity);
  const std::optional<uint64_t> last_creation = holders_.LastCreationOf(key.entity);
  if (history.removal) {
    return nodes_.HasLoss(sent, *history.removal) ||
           (hears_from_others && last_creation > history.removal);
  }
  if (!nodes_.IsWhole(sent) || histories_.MayHaveDropped(key)) return true;
  const History* reverse =
      histories_.Peek({key.entity, key.link_id, static_cast<uint8_t>(1 - key.sender)});
  if (reverse != nullptr && reverse->last_spawn) return true;
  return hears_from_others &&
         (last_creation || !nodes_.is_whole() || holders_.MayHaveForgotten(key.entity));
}

void LinkHistories::CheckIsLive(const SentMessage& sent, const EntityOnLink& key,
                                History& history) {
  if (history.is_reported_unknown || IsKnownToReceiver(sent, key, history)) return;
  history.is_reported_unknown = true;
  ReportUnlessSpawned(
      sent, kUnknownEntity, key, history.removal.value_or(sent.record.number), UINT64_MAX,
      fmt::format("{} sends {} {} for an entity that {}", sent.record.from().Label(),
                  sent.record.to().Label(), sent.message.name(),
                  history.removal ? "it had removed" : "was never spawned there"));
}

void LinkHistories::ReportUnlessSpawned(const SentMessage& sent, const Rule& rule,
                                        const EntityOnLink& key, uint64_t earlier_record,
                                        uint64_t epoch, std::string what) {
  const uint64_t record = sent.record.number;
  if (sent.is_reliable() || sent.mark() == MessageMark::kSpawn || !codec_.facts().has_spawn) {
    findings_.Report(codec_, rule, key.entity, {earlier_record, record}, "{}", what);
    return;
  }
  deferred_.Add(
      Shifted(sent.record.time_ns, kLongestDelay),
      [=, this, &rule, what = std::move(what)](bool /*due*/) {
        const History* history = histories_.Peek(key);
        if (history != nullptr && history->last_spawn > record && history->epoch_of_spawn <= epoch)
          return;
        findings_.Report(codec_, rule, key.entity, {earlier_record, record}, "{}", what);
      });
}

}  // namespace wiretape::loaded
