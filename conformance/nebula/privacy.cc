// What must never reach a client, or a gateway.
//
// An entity's behaviours keep their state in chunks. Each chunk is for everyone, for the owner, for
// workers only, or for a custom audience: a set of clients that the worker sends the gateway.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "conformance/nebula/rule_group.h"
#include "core/nebula/blobs.h"

namespace wiretape::nebula {
namespace {

// How long we assume that a message which was rightly sent may still be on its way. One that took
// longer would be reported as a leak to a client that has left the audience since.
constexpr int64_t kLongestDelay = 10 * kSecond;

// A former member is remembered for this many such delays, which outlasts every deferred check.
constexpr int kDelaysRemembered = 3;

// What a client has been told about who owns an entity.
struct ClientView {
  uint64_t connection = 0;
  uint64_t owner = 0;
  uint64_t record = 0;        // Of the latest spawn.
  uint64_t first_record = 0;  // Of the one that brought it into view.
  bool was_ever_owner = false;
  bool has_left = false;  // The view has ended, though sequenced chunks may still trail in.
};

// What a gateway has been told about an entity's custom audiences.
struct Audiences {
  static constexpr int64_t kStillMember = INT64_MAX;

  uint32_t epoch = 0;   // Of the latest sets,
  uint64_t record = 0;  // and their record.
  uint64_t first_record = 0;
  // When the sets took the place of others that the recording lacks, whose members may be anyone.
  std::optional<int64_t> unknown_until_ns;

  // When each member left the audience, by behaviour and client.
  std::map<std::pair<uint8_t, uint64_t>, int64_t> member_until_ns;
};

class PrivacyRules : public RuleGroup {
 public:
  using RuleGroup::RuleGroup;

  void On(const SentMessage& sent) override {
    if (sent.id == Id::kPortalLinks && sent.to.role == Role::kClient) CheckPortalLinks(sent);
    if (!sent.entity) return;
    arena_.Reset();
    if (sent.to.role == Role::kClient) ToClient(sent);
    if (sent.to.role == Role::kGateway && sent.from.role == Role::kWorker) ToGateway(sent);
  }

 private:
  // `proof` is another record that the finding should cite.
  void ReportLeak(const Rule& rule, const SentMessage& sent, std::string_view what,
                  std::optional<uint64_t> proof = std::nullopt) {
    Report(rule, sent.entity->net_id, {proof.value_or(sent.number()), sent.number()},
           "{} sends {} {} with {}", sent.sender(), sent.receiver(), sent.message.name(), what);
  }

  void CheckPortalLinks(const SentMessage& sent) {
    for (const PortalLink& link : sent.message.As<PortalLinks>().upserts) {
      if (link.members.empty() && link.observers.empty()) continue;
      Report(kPortalMembersLeak, std::nullopt, {sent.number()},
             "{} sends {} the {} of portal link {}", sent.sender(), sent.receiver(),
             link.members.empty() ? "observers" : "members", link.link_id);
    }
  }

  List<Chunk> ChunksOf(const SentMessage& sent) {
    if (sent.id == Id::kEntitySpawn) return ReadEnvelope(sent.message.As<Spawn>().state, arena_);
    if (sent.id == Id::kEntityState) return ReadEnvelope(sent.message.As<Sync>().chunks, arena_);
    return {};
  }

  // What only workers may see. The empty chunk that tells a client it has left an audience is no
  // secret.
  void CheckServerSecrets(const SentMessage& sent, List<Chunk> chunks) {
    if (sent.id == Id::kEntitySpawn && !sent.message.As<Spawn>().owner_claims.empty()) {
      ReportLeak(kClaimsLeak, sent, "the owner's claims");
    }
    for (const Chunk& chunk : chunks) {
      if (chunk.audience() != ChunkAudience::kWorkersOnly || chunk.is_farewell()) continue;
      ReportLeak(kChunkLeak, sent,
                 fmt::format("the workers-only state of behaviour {}", chunk.behaviour_index));
    }
  }

  void ToGateway(const SentMessage& sent) {
    CheckServerSecrets(sent, ChunksOf(sent));
    if (sent.id == Id::kEntitySpawn) NoteAudiences(sent, sent.message.As<Spawn>().audience);
    if (sent.id == Id::kSyncAudience) NoteAudiences(sent, sent.message.As<Audience>().sets);
  }

  void NoteAudiences(const SentMessage& sent, ByteView sets) {
    const ViewKey key = ViewKey::AtNode(sent.to, sent.entity->net_id);
    const bool is_new = audiences_.Find(key) == nullptr;
    Audiences* known = &audiences_[key];
    // Each message has the whole sets, so it makes up for any that a gap has hidden.
    const int64_t now_ns = mesh_.now_ns();
    if (is_new || known->first_record < mesh_.GaplessInto(key.place)) {
      known->first_record = sent.number();
      if (!is_new || sent.id == Id::kSyncAudience) known->unknown_until_ns = now_ns;
    }
    std::erase_if(known->member_until_ns, [&](const auto& entry) {
      return entry.second != Audiences::kStillMember &&
             Elapsed(entry.second, now_ns) > kDelaysRemembered * (kLongestDelay + mesh_.slack_ns());
    });
    // All members leave, and those in the new sets join again. But a former owner's message may be
    // late, and then takes nobody out.
    if (sent.entity->epoch >= known->epoch || lives_.MayBeYoungerThan(key.entity, known->record)) {
      for (auto& [member, until_ns] : known->member_until_ns) until_ns = std::min(until_ns, now_ns);
      known->epoch = sent.entity->epoch;
      known->record = sent.number();
    }
    for (const MemberSet& set : ReadAudienceSets(sets, arena_)) {
      for (const uint64_t client : set.clients)
        known->member_until_ns[{set.behaviour_index, client}] = Audiences::kStillMember;
    }
  }

  void ToClient(const SentMessage& sent) {
    const Message& message = sent.message;
    switch (sent.id) {
      case Id::kEntitySpawn:
        if (message.As<Spawn>().audience_generation != 0 || !message.As<Spawn>().audience.empty()) {
          ReportLeak(kAudienceLeak, sent, "its audience section");
        }
        NoteOwner(sent, message.As<Spawn>());
        break;
      case Id::kEntityState:
        if (message.As<Sync>().audience_generation != 0)
          ReportLeak(kAudienceLeak, sent, "an audience generation");
        break;
      case Id::kEntityDespawn:
        if (message.As<Despawn>().takes_riders)
          ReportLeak(kServerOnly, sent, "the takes_riders tail");
        if (ClientView* view = views_.Find(ViewKey::OnLink(sent, sent.entity->net_id)))
          view->has_left = true;
        return;
      default:
        return;
    }
    const List<Chunk> chunks = ChunksOf(sent);
    CheckServerSecrets(sent, chunks);
    // Without its Welcome, we do not know which client this is.
    if (!sent.link.client_id) return;
    for (const Chunk& chunk : chunks) {
      if (chunk.is_farewell()) continue;
      if (chunk.audience() == ChunkAudience::kOwner) CheckOwnerChunk(sent, chunk.behaviour_index);
      if (chunk.audience() == ChunkAudience::kCustom) CheckCustomChunk(sent, chunk.behaviour_index);
    }
  }

  void NoteOwner(const SentMessage& sent, const Spawn& spawn) {
    ClientView& view = views_[ViewKey::OnLink(sent, spawn.net_id)];
    if (view.connection != sent.link.connection)
      view = {.connection = sent.link.connection, .first_record = sent.number()};
    if (spawn.view_seq != 0) view.first_record = sent.number();
    view.owner = spawn.owner_client_id;
    view.record = sent.number();
    view.has_left = false;
    view.was_ever_owner = view.was_ever_owner || sent.link.client_id == spawn.owner_client_id;
  }

  // Null unless the client's picture of the entity is known to be up to date.
  const ClientView* ViewOf(const SentMessage& sent) {
    const ClientView* view = views_.Find(ViewKey::OnLink(sent, sent.entity->net_id));
    if (view == nullptr || view->connection != sent.link.connection) return nullptr;
    return view->record >= sent.from.gapless_since ? view : nullptr;
  }

  void CheckOwnerChunk(const SentMessage& sent, uint8_t behaviour) {
    const ClientView* view = ViewOf(sent);
    if (view == nullptr || view->owner == sent.link.client_id) return;
    const ViewKey key = ViewKey::OnLink(sent, sent.entity->net_id);
    const auto report = [=, this, welcome = sent.link.welcome_record, spawn = view->record,
                         record = sent.number(), sender = sent.sender(),
                         receiver = sent.receiver()] {
      Report(kChunkLeak, key.entity, {welcome, spawn, record},
             "{} sends {} the owner-only state of behaviour {}, but that client is not the owner",
             sender, receiver, behaviour);
    };
    if (sent.is_reliable()) {
      report();
      return;
    }
    // A sequenced chunk may trail, or overtake, a spawn that names this client as the owner.
    Defer(kLongestDelay,
          [=, this, record = sent.number(), side = sent.record.sender](bool /*due*/) {
            const ClientView* now = views_.Find(key);
            if (now == nullptr || now->was_ever_owner) return;
            const LinkState* link = mesh_.FindLink(key.link_id());
            if (link != nullptr && record >= link->ends[side].gapless_since) report();
          });
  }

  void CheckCustomChunk(const SentMessage& sent, uint8_t behaviour) {
    const ViewKey key = ViewKey::AtNode(sent.from, sent.entity->net_id);
    const std::pair member(behaviour, *sent.link.client_id);
    // We cannot tell who the members are, or the client was one not long before the chunk was sent.
    const auto is_excused = [=, this, sent_ns = mesh_.now_ns()](const Audiences* known) {
      if (known == nullptr || known->first_record < mesh_.GaplessInto(key.place)) return true;
      const int64_t decided_ns = Shifted(sent_ns, -kLongestDelay - mesh_.slack_ns());
      if (known->unknown_until_ns >= decided_ns) return true;
      const auto found = known->member_until_ns.find(member);
      return found != known->member_until_ns.end() && found->second >= decided_ns;
    };
    const Audiences* known = audiences_.Find(key);
    const ClientView* view = ViewOf(sent);
    if (is_excused(known) || view == nullptr) return;
    // The sets must be those of the worker that sent the chunk, and known since before the entity
    // came into view. Otherwise the gateway may be acting on sets that the recording lacks.
    if (known->epoch != sent.entity->epoch || known->first_record > view->first_record) return;
    // The worker's link may be yet to show the sets that let the client in.
    Defer(0, [=, this, welcome = sent.link.welcome_record, sets = known->record,
              record = sent.number(), sender = sent.sender(),
              receiver = sent.receiver()](bool /*due*/) {
      if (sets < mesh_.GaplessInto(key.place) || is_excused(audiences_.Find(key))) return;
      Report(kChunkLeak, key.entity, {welcome, sets, record},
             "{} sends {} the state of behaviour {}, but that client is not in its audience",
             sender, receiver, behaviour);
    });
  }

  Arena arena_;
  RuleMemory<ViewKey, ClientView> views_{
      findings_, "pairs of entity and link", kRememberedViews,
      [this](const ViewKey& key, const ClientView& view) {
        return view.has_left || mesh_.FindConnection(key.link_id(), view.connection) == nullptr;
      }};
  RuleMemory<ViewKey, Audiences> audiences_{
      findings_, "pairs of entity and gateway", kRememberedViews,
      [this](const ViewKey& key, const Audiences& /*known*/) { return lives_.IsOver(key.entity); }};
};

}  // namespace

std::unique_ptr<RuleGroup> MakePrivacyRules(RuleContext context) {
  return std::make_unique<PrivacyRules>(context);
}

}  // namespace wiretape::nebula
