#include "conformance/loaded/holders.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "conformance/check/shared_rules.h"
#include "core/base/hash.h"
#include "core/base/text.h"

namespace wiretape::loaded {
namespace {

// Whether they certainly differ. A number in an @owner cannot be held against a name in words.
bool AreTwoNodes(const NodeName& one, const NodeName& other) {
  if (one.IsSameAs(other) || one.is_vague || other.is_vague) return false;
  const auto is_number = [](const NodeName& node) {
    return ParseNumber<int64_t>(node.name).has_value();
  };
  return one.role.empty() == other.role.empty() || is_number(one) == is_number(other);
}

}  // namespace

Holders::Holders(const LoadedCodec& codec, const Nodes& nodes, Findings& findings)
    : codec_(codec),
      nodes_(nodes),
      findings_(findings),
      lives_(findings, "entities", kRememberedEntities,
             [](EntityId /*entity*/, const Life& life) { return life.ended_ns.has_value(); }) {}

std::optional<uint64_t> Holders::LastCreationOf(EntityId entity) const {
  const Life* life = lives_.Peek(entity);
  return life != nullptr ? life->last_creation : std::nullopt;
}

bool Holders::HasChangedHands(EntityId entity) const {
  const Life* life = lives_.Peek(entity);
  return life != nullptr && life->has_changed_hands;
}

bool Holders::MayHaveEndedSince(EntityId entity, uint64_t record) const {
  const Life* life = lives_.Peek(entity);
  return life == nullptr || life->ended_ns || life->first_record > record;
}

std::optional<NodeName> Holders::HolderIn(const SentMessage& sent, const Mention& mention) const {
  if (!mention.epoch) return std::nullopt;
  if (mention.owner) return NodeName{.name = *mention.owner};
  const NodeName& node = sent.mark() == MessageMark::kTransfer ? sent.receiver() : sent.sender();
  return codec_.IsAuthority(node.role) ? std::optional(node) : std::nullopt;
}

void Holders::On(const SentMessage& sent, const Mention& mention) {
  const bool is_new = lives_.Find(mention.entity) == nullptr;
  Life& life = lives_[mention.entity];
  if (is_new) life.first_record = life.last_record = sent.record.number;
  const MessageMark mark = sent.mark();
  if (mark == MessageMark::kRemove) {
    // A former holder's removal ends nothing, since receivers drop it.
    const bool is_stale =
        mention.epoch && !life.claims.empty() && *mention.epoch < life.claims.back().epoch;
    if (!is_stale) life.ended_ns = sent.record.time_ns;
    return;
  }

  if (std::optional<NodeName> holder = HolderIn(sent, mention)) {
    const Statement statement{sent, mention.entity, life};
    const Claim claim{.epoch = *mention.epoch,
                      .holder = std::move(*holder),
                      .record = sent.record.number,
                      .time_ns = sent.record.time_ns,
                      .capture_point = Hash(AsBytes(sent.record.link->captured_at))};
    if (TrailsPredecessor(statement, claim)) return;
    OnClaim(statement, claim);
  }
  life.last_record = sent.record.number;
  life.has_changed_hands = life.has_changed_hands || mark == MessageMark::kTransfer;
  if (mark != MessageMark::kSpawn && mark != MessageMark::kTransfer) return;
  life.last_creation = sent.record.number;
  life.ended_ns.reset();
}

bool Holders::TrailsPredecessor(const Statement& statement, const Claim& claim) {
  const auto& [sent, entity, life] = statement;
  std::optional<Claim>& former = life.predecessor;
  if (!former || former->epoch != claim.epoch || !former->holder.IsSameAs(claim.holder) ||
      Elapsed(life.began_ns, claim.time_ns) >= kLongestDelay) {
    return false;
  }
  const auto rival = std::ranges::find(life.claims, claim.epoch, &Claim::epoch);
  if (rival == life.claims.end()) return true;
  if (rival->holder.IsSameAs(claim.holder)) return false;
  if (!std::exchange(former->is_reported, true)) {
    findings_.Report(codec_, kPossibleReuse, entity, {rival->record, claim.record},
                     "{} goes on at epoch {}, at which {} has begun what may be a new life",
                     claim.holder.ToString(), claim.epoch, rival->holder.ToString());
  }
  return true;
}

void Holders::OnClaim(const Statement& statement, const Claim& claim) {
  const auto& [sent, entity, life] = statement;
  const bool is_from_holder = !life.claims.empty() && claim.epoch >= life.claims.back().epoch &&
                              life.claims.back().holder.IsSameAs(sent.sender());
  // The holder goes on, so the entity lives. But a sequenced update may just trail the removal.
  if (life.ended_ns && is_from_holder) {
    const bool may_trail = sent.may_be_disordered() && sent.mark() != MessageMark::kTransfer &&
                           Elapsed(*life.ended_ns, claim.time_ns) < kLongestOvertaking;
    if (!may_trail) life.ended_ns.reset();
  }
  BeginAnotherLifeIfDue(statement, claim);
  if (sent.mark() == MessageMark::kTransfer) {
    AddTransfer(statement, claim);
    return;
  }
  AddClaim(statement, claim);
  if (claim.holder.IsSameAs(sent.sender())) CheckIsNoFormerHolder(statement, claim);
}

// Traffic of an old epoch is normal, but no message is on its way for this long.
void Holders::CheckIsNoFormerHolder(const Statement& statement, const Claim& claim) {
  std::vector<Claim>& claims = statement.life.claims;
  const auto own = std::ranges::find(claims, claim.epoch, &Claim::epoch);
  if (own == claims.end() || own + 1 == claims.end()) return;
  const Claim& successor = own[1];
  const int64_t since_taken_ns = Elapsed(successor.time_ns, claim.time_ns);
  if (since_taken_ns <= kLongestDelay || !AreTwoNodes(successor.holder, claim.holder)) return;
  if (std::exchange(own->is_reported, true)) return;
  findings_.Report(codec_, kFormerHolder, statement.entity, {successor.record, claim.record},
                   "{} sends {} at epoch {}, {} s after {} had the entity at epoch {}",
                   claim.holder.ToString(), statement.sent.message.name(), claim.epoch,
                   since_taken_ns / kSecond, successor.holder.ToString(), successor.epoch);
}

// A node gets a later epoch only because of its transfer, so one capture cannot show that first.
void Holders::CheckTransferRises(const Statement& statement, const Claim& claim) {
  std::vector<Claim>& claims = statement.life.claims;
  const NodeName& giver = statement.sent.sender();
  const auto is_first_copy = [&](const Claim& known) {
    return known.epoch == claim.epoch && known.giver;
  };
  const auto is_givers_later = [&](const Claim& known) {
    return known.epoch > claim.epoch && known.holder.IsSameAs(giver) &&
           known.capture_point == claim.capture_point;
  };
  const auto later = std::ranges::find_if(claims, is_givers_later);
  if (later == claims.end() || std::ranges::any_of(claims, is_first_copy)) return;
  if (nodes_.HasLoss(giver, statement.life.first_record) || std::exchange(later->is_reported, true))
    return;
  findings_.Report(codec_, kBackwards, statement.entity, {later->record, claim.record},
                   "{} transfers the entity at epoch {}, after it had it at epoch {}",
                   giver.ToString(), claim.epoch, later->epoch);
}

std::string_view Holders::DoubtAbout(const Statement& statement) const {
  const auto& [sent, entity, life] = statement;
  // A sequenced update may overtake the spawn of its life.
  const bool may_start_life =
      sent.mark() == MessageMark::kSpawn || !codec_.facts().has_spawn || sent.may_be_disordered();
  if (life.claims.empty()) return "";
  // A transfer may be the first that is recorded of a new life.
  if (life.ended_ns && (may_start_life || sent.mark() == MessageMark::kTransfer))
    return "the entity had been removed";
  if (!may_start_life) return "";
  if (nodes_.MayHaveRestarted(sent.sender(), life.first_record))
    return "the sender may have restarted";
  if (codec_.facts().has_remove && nodes_.HasLoss(life.claims.back().holder, life.last_record))
    return "the recording has a gap, which may hide a removal";
  return "";
}

void Holders::BeginAnotherLifeIfDue(const Statement& statement, const Claim& claim) {
  const auto& [sent, entity, life] = statement;
  const std::string_view doubt = DoubtAbout(statement);
  if (doubt.empty()) return;
  const Claim& newest = life.claims.back();
  const bool goes_on = claim.epoch > newest.epoch ||
                       (claim.epoch == newest.epoch && claim.holder.IsSameAs(newest.holder));
  if (goes_on) return;
  const bool is_plainly_new = life.ended_ns && sent.mark() == MessageMark::kSpawn;
  if (claim.epoch == newest.epoch && !is_plainly_new) {
    findings_.Report(codec_, kPossibleReuse, entity, {newest.record, claim.record},
                     "{} has the entity at epoch {}, as {} had; {}, so this may be a new life",
                     claim.holder.ToString(), claim.epoch, newest.holder.ToString(), doubt);
  }
  life = {.first_record = claim.record,
          .last_record = claim.record,
          .last_creation = life.last_creation,
          .predecessor = newest,
          .began_ns = sent.record.time_ns};
}

// A transfer between two authorities also says that the giver has held the epoch before.
void Holders::AddTransfer(const Statement& statement, Claim claim) {
  const SentMessage& sent = statement.sent;
  const NodeName& giver = sent.sender();
  const bool is_handover = codec_.IsAuthority(giver.role) && !giver.IsSameAs(claim.holder) &&
                           claim.holder.IsSameAs(sent.receiver());
  if (!is_handover || claim.epoch == 0) {
    AddClaim(statement, claim);
    return;
  }
  CheckTransferRises(statement, claim);
  const std::vector<Claim>& claims = statement.life.claims;
  const bool skips_epochs = !claims.empty() && claims.back().epoch < claim.epoch - 1;
  if (skips_epochs && !claims.back().holder.IsSameAs(giver)) {
    findings_.NoteLeftAlone(
        "whether the sender of a transfer had authority, where the epoch before it was not seen");
  }
  Claim before = claim;
  before.epoch = claim.epoch - 1;
  before.holder = giver;
  before.is_inferred = true;
  AddClaim(statement, before);
  claim.giver = giver;
  AddClaim(statement, claim);
}

void Holders::AddClaim(const Statement& statement, const Claim& claim) {
  std::vector<Claim>& claims = statement.life.claims;
  const auto known = std::ranges::lower_bound(claims, claim.epoch, {}, &Claim::epoch);
  if (known == claims.end() || known->epoch != claim.epoch) {
    if (known == claims.begin() && claims.size() == kRememberedEpochs) {
      findings_.NoteForgotten(
          fmt::format("older epochs of one entity, over the limit of {}", kRememberedEpochs));
    }
    claims.insert(known, claim);
    if (claims.size() > kRememberedEpochs) claims.erase(claims.begin());
    return;
  }
  if (!known->holder.IsSameAs(claim.holder)) {
    ReportConflict(statement, *known, claim);
    return;
  }
  known->is_inferred = known->is_inferred && claim.is_inferred;
  if (!known->giver) known->giver = claim.giver;
}

void Holders::ReportConflict(const Statement& statement, Claim& known, const Claim& claim) {
  if (!AreTwoNodes(known.holder, claim.holder)) {
    findings_.NoteUnchecked(
        "whether two holders of one epoch are one node, as one is not known by its own name; mark "
        "the field that names a sender with @node");
    return;
  }
  if (std::exchange(known.is_reported, true)) return;
  const auto report = [&](const Rule& rule, const std::string& what) {
    findings_.Report(codec_, rule, statement.entity, {known.record, claim.record}, "{}", what);
  };
  if (known.is_inferred || claim.is_inferred) {
    const Claim& giver = claim.is_inferred ? claim : known;
    const Claim& holder = claim.is_inferred ? known : claim;
    report(kTransferWithoutAuthority,
           fmt::format("{} transfers the entity from epoch {}, which {} holds",
                       giver.holder.ToString(), claim.epoch, holder.holder.ToString()));
  } else if (known.giver && claim.giver) {
    report(kDuplicateTransfer,
           fmt::format("{} transfers the entity to {} at epoch {}, as {} already had to {}",
                       claim.giver->ToString(), claim.holder.ToString(), claim.epoch,
                       known.giver->ToString(), known.holder.ToString()));
  } else {
    report(kSplitBrain,
           fmt::format("by {} from {}, {} has the entity at epoch {}, which {} holds",
                       statement.sent.message.name(), statement.sent.sender().ToString(),
                       claim.holder.ToString(), claim.epoch, known.holder.ToString()));
  }
}

}  // namespace wiretape::loaded
