#include "conformance/nebula/lives.h"

#include <utility>

namespace wiretape::nebula {
namespace {

constexpr size_t kRememberedEpochs = 8;  // For each entity.

bool FollowsASilence(const Life& life, const Evidence& evidence) {
  return Elapsed(life.last_seen_ns, evidence.moment.time_ns) >= kShortestRebirth;
}

}  // namespace

Lives::Lives(const Mesh& mesh, Findings& findings)
    : mesh_(mesh),
      findings_(findings),
      lives_(findings, "live entities", kRememberedEntities,
             [this](EntityId /*id*/, const Life& life) {
               return life.ended_ns || DiedWithItsHolder(life);
             }) {}

bool Lives::DiedWithItsHolder(const Life& life) const {
  if (life.claims.empty()) return false;
  const AuthorityClaim& newest = life.claims.back();
  return newest.worker_restarts != mesh_.workers().RestartsOf(newest.worker);
}

bool Lives::HasHeld(const Life& life, uint16_t worker) const {
  return std::ranges::any_of(life.claims, [&](const AuthorityClaim& claim) {
    return claim.worker == worker && claim.worker_restarts == mesh_.workers().RestartsOf(worker);
  });
}

void Lives::Begin(Life& life, EntityId entity, uint64_t record) const {
  life = {.despawns = std::move(life.despawns),
          .first_record = record,
          .creator_restarts = mesh_.workers().RestartsOfCreator(entity)};
}

Life& Lives::Of(EntityId entity, uint64_t record) {
  Life& life = lives_[entity];
  const bool id_is_free =
      life.ended_ns && life.creator_restarts != mesh_.workers().RestartsOfCreator(entity);
  if (id_is_free || DiedWithItsHolder(life)) life = {};
  if (life.claims.empty() && !life.ended_ns) Begin(life, entity, record);
  return life;
}

Life& Lives::Of(const Evidence& evidence) {
  const auto [entity, epoch] = evidence.stated;
  Life& life = Of(entity, evidence.moment.record);
  if (life.claims.empty()) return life;
  if (life.may_be_shared) ReviewSharing(life, evidence);
  const AuthorityClaim& newest = life.claims.back();
  const bool is_usual = newest.epoch == epoch && newest.worker == evidence.worker;
  if (is_usual) return life;

  if (life.ended_ns) {
    if (BeginsAnotherLife(life, evidence)) Begin(life, entity, evidence.moment.record);
  } else if (ShowsASecondEntity(life, evidence)) {
    life.NoteSecondEntity(mesh_.now_ns());
  }
  return life;
}

// Two entities with one id go on showing two holders or two epochs. Once that stops, one is left.
void Lives::ReviewSharing(Life& life, const Evidence& evidence) const {
  const AuthorityClaim& newest = life.claims.back();
  const uint32_t epoch = evidence.stated.epoch;
  const bool may_trail = Elapsed(newest.first_seen.time_ns, mesh_.now_ns()) <= mesh_.slack_ns();
  const bool is_of_another =
      epoch < newest.epoch ? !may_trail : epoch == newest.epoch && evidence.worker != newest.worker;
  if (Elapsed(life.second_entity_seen_ns, mesh_.now_ns()) >= kLongestUnseen) {
    life.may_be_shared = false;
  } else if (is_of_another) {
    life.NoteSecondEntity(mesh_.now_ns());
  }
}

bool Lives::MayBeSucceeded(const Life& life, EntityId entity) const {
  if (!life.ended_ns) return false;
  const Workers& workers = mesh_.workers();
  const IdSightings& sightings = life.sightings;
  return life.may_be_shared || !sightings.HasCreatorKeptRunning(workers, entity) ||
         sightings.MaySpanARestart(workers, entity, mesh_.now_ns()) ||
         sightings.MaySpanAnEarlierRestart(workers, entity, mesh_.now_ns());
}

// The life has ended. Only a former holder's message that was already on its way is still its own.
bool Lives::BeginsAnotherLife(const Life& life, const Evidence& evidence) const {
  const auto [entity, epoch] = evidence.stated;
  if (!evidence.is_spawn || epoch >= life.claims.back().epoch) return false;
  const bool may_trail = Elapsed(*life.ended_ns, evidence.moment.time_ns) <= mesh_.slack_ns();
  return (!may_trail || evidence.worker == CreatorOf(entity)) && MayBeSucceeded(life, entity);
}

bool Lives::ShowsASecondEntity(const Life& life, const Evidence& evidence) const {
  const auto [entity, epoch] = evidence.stated;
  const Workers& workers = mesh_.workers();
  const uint32_t newest_epoch = life.claims.back().epoch;
  const bool spans_a_restart = life.sightings.MaySpanARestart(workers, entity, mesh_.now_ns());

  // The creator's new process publishes it, and not as if it had been handed it. That process may
  // have held the old entity too, but not at the first epoch.
  const auto is_own_birth = [&](const AuthorityClaim& claim) {
    return claim.epoch == kFirstEpoch && claim.worker_restarts == workers.RestartsOf(claim.worker);
  };
  const bool is_newly_made =
      epoch == kFirstEpoch && std::ranges::none_of(life.claims, is_own_birth);
  const bool is_birth =
      evidence.worker == CreatorOf(entity) &&
      (is_newly_made || (epoch != newest_epoch + 1 && !HasHeld(life, evidence.worker)));
  if (is_birth && spans_a_restart) return true;

  // It was lost from sight, and now comes back younger than it was.
  return epoch < newest_epoch && FollowsASilence(life, evidence) &&
         (spans_a_restart ||
          life.sightings.MaySpanAnEarlierRestart(workers, entity, mesh_.now_ns()));
}

bool Lives::LooksLikeAnotherEntity(const Life& life, const Evidence& evidence) const {
  // Even a creator that has been handed the old entity may then make the new one.
  const bool may_be_birth = evidence.is_spawn &&
                            evidence.worker == CreatorOf(evidence.stated.net_id) &&
                            life.claims.back().worker == evidence.worker;
  return may_be_birth || !HasHeld(life, evidence.worker) || FollowsASilence(life, evidence);
}

AuthorityClaim& Lives::Claim(Life& life, EntityEpoch stated, uint16_t worker, Moment moment) {
  if (AuthorityClaim* claim = life.At(stated.epoch)) {
    const bool starts_new_life =
        claim->worker != worker && !claim->disputed && MayBeSucceeded(life, stated.net_id);
    if (!starts_new_life) return *claim;
    Begin(life, stated.net_id, moment.record);
  }
  const bool is_forgotten = life.forgotten_epoch != 0 && stated.epoch <= life.forgotten_epoch;
  if (is_forgotten && !life.ended_ns && !life.may_be_shared) {
    findings_.NoteForgotten(
        fmt::format("epochs of one entity, over the limit of {}", kRememberedEpochs));
  }
  std::vector<AuthorityClaim>& claims = life.claims;
  if (claims.size() == kRememberedEpochs) {
    life.forgotten_epoch = std::max(life.forgotten_epoch, claims.front().epoch);
    claims.erase(claims.begin());
  }
  const auto place = std::ranges::upper_bound(claims, stated.epoch, {}, &AuthorityClaim::epoch);
  return *claims.insert(place, {.epoch = stated.epoch,
                                .worker = worker,
                                .worker_restarts = mesh_.workers().RestartsOf(worker),
                                .first_seen = moment,
                                .last_record = moment.record});
}

bool Lives::HasLeft(EntityId entity, uint16_t worker) const {
  const Life* life = lives_.Peek(entity);
  if (life == nullptr || life->claims.empty()) return false;
  const AuthorityClaim& newest = life->claims.back();
  return newest.worker != worker &&
         Elapsed(newest.first_seen.time_ns, mesh_.now_ns()) >= kShortestRebirth;
}

bool Lives::MayBeYoungerThan(EntityId entity, uint64_t record) {
  const Life* life = lives_.Find(entity);
  return life != nullptr && (life->first_record > record || life->may_be_shared);
}

bool Lives::IsOver(EntityId entity) const {
  const Life* life = lives_.Peek(entity);
  if (life == nullptr) return !lives_.WasForgotten(entity);
  return life->ended_ns || DiedWithItsHolder(*life);
}

}  // namespace wiretape::nebula
