#include "conformance/loaded/state_cases.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "conformance/loaded/samples.h"
#include "core/loaded/codec.h"

namespace wiretape::loaded {
namespace {

// The names of the node under test and of its peer.
constexpr uint8_t kSelf = 1;
constexpr uint8_t kPeer = 2;

constexpr uint8_t kEntity = 7;
constexpr uint64_t kHeldEpoch = 5;

// Each is taken for less than kHeldEpoch by an implementation that keeps too few bits, or a sign.
constexpr std::array<uint64_t, 4> kHighEpochs = {0x81, 0x8001, 0x8000'0001, 0x8000'0001'0000'0001};

// The cases of one role, with a peer of another role or of the same.
class CasesOfAPair {
 public:
  CasesOfAPair(CaseBuilder& builder, std::string_view role, std::string_view peer_role)
      : builder_(builder),
        codec_(static_cast<const LoadedCodec&>(builder.codec())),
        role_(role),
        peer_role_(peer_role),
        incoming_(TypesFrom(peer_role)) {}

  void AddAll() {
    const MessageType* creator = CreatorAmong(incoming_);
    if (creator == nullptr) return;
    const Step create{creator, kHeldEpoch};
    Add("created", {create});
    const Step create_next{.type = creator, .epoch = kHeldEpoch, .entity = {kEntity + 1}};
    Add("ids-that-nearly-agree",
        {create, create_next, {.type = creator, .epoch = kHeldEpoch, .entity = {kEntity, true}}});
    for (const MessageType* type : incoming_) {
      const std::string name(type->name);
      Add(name + "-of-unknown-entity", {{type, kHeldEpoch}});
      Add(name + "-at-same-epoch", {create, {type, kHeldEpoch}});
      Add(name + "-cut-short", {create, {.type = type, .epoch = kHeldEpoch + 1, .is_cut = true}});
      Add(name + "-of-two-entities",
          {create,
           create_next,
           {.type = type, .epoch = kHeldEpoch + 1, .epoch_of_next = kHeldEpoch + 1}});
      Add(name + "-of-a-stale-entity-and-another",
          {create,
           create_next,
           {.type = type, .epoch = kHeldEpoch - 1, .epoch_of_next = kHeldEpoch + 1}});
      if (type->mark == MessageMark::kRemove)
        Add(name + "-then-new-life", {create, {type, kHeldEpoch}, {creator, 1}});
      if (FactsOf(*type).Says(schema::kSaysEpoch)) AddEpochCases(*type, create);
    }
    if (codec_.IsAuthority(role_)) AddHandovers(*creator);
  }

 private:
  struct Step {
    const MessageType* type;
    uint64_t epoch;
    bool is_sent = false;  // By the node under test.
    bool is_cut = false;
    WishedEntity entity{kEntity};           // Its epoch is that of the step.
    std::optional<uint64_t> epoch_of_next;  // If the message is about the next entity too.
  };

  Context ContextOf(std::string_view sender) const {
    return {builder_.version(), sender == kClientRole};
  }

  std::vector<const MessageType*> TypesFrom(std::string_view sender) const {
    std::vector<const MessageType*> types = codec_.CatalogFor(ContextOf(sender))->types();
    std::erase_if(types, [&](const MessageType* type) {
      const MessageFacts& facts = FactsOf(*type);
      return codec_.IsOfNewerVersion(*type) || !facts.has_subject || !facts.MayBeSentBy(sender) ||
             type->mark == MessageMark::kHello;
    });
    return types;
  }

  // Null if none of them can be the first that a node hears of an entity.
  const MessageType* CreatorAmong(std::span<const MessageType* const> types) const {
    for (const MessageMark mark :
         {MessageMark::kSpawn, MessageMark::kTransfer, MessageMark::kNone}) {
      if (mark == MessageMark::kNone && codec_.facts().has_spawn) break;
      const auto found = std::ranges::find(types, mark, &MessageType::mark);
      if (found != types.end()) return *found;
    }
    return nullptr;
  }

  void AddEpochCases(const MessageType& type, const Step& create) {
    const std::string name(type.name);
    Add(name + "-at-lower-epoch", {create, {&type, kHeldEpoch - 1}});
    Add(name + "-at-higher-epoch", {create, {&type, kHeldEpoch + 1}, {&type, kHeldEpoch}});
    for (const uint64_t epoch : kHighEpochs)
      Add(fmt::format("{}-at-epoch-{:#x}", name, epoch),
          {create, {&type, epoch}, {&type, kHeldEpoch}});
  }

  void AddHandovers(const MessageType& peers_creator) {
    const std::vector<const MessageType*> outgoing = TypesFrom(role_);
    const MessageType* creator = CreatorAmong(outgoing);
    if (creator == nullptr || creator->mark == MessageMark::kTransfer) return;
    const Step create{.type = creator, .epoch = kHeldEpoch, .is_sent = true};
    Add("own-entity-and-stale-" + std::string(peers_creator.name),
        {create, {&peers_creator, kHeldEpoch - 1}});
    for (const MessageType* type : outgoing) {
      if (type->mark != MessageMark::kTransfer || !codec_.IsAuthority(peer_role_)) continue;
      Add("hands-over-by-" + std::string(type->name),
          {create, {.type = type, .epoch = kHeldEpoch + 1, .is_sent = true}});
    }
  }

  // Adds nothing if a message cannot say what its step needs.
  void Add(const std::string& name, std::initializer_list<Step> steps) {
    std::vector<LinkEvent> events;
    for (const Step& step : steps) {
      const bool hands_over = step.type->mark == MessageMark::kTransfer;
      Wish wish{.entities = {{step.entity.number, step.entity.is_high, step.epoch}},
                .owner = step.is_sent != hands_over ? kSelf : kPeer};
      if (step.epoch_of_next) wish.entities.push_back({kEntity + 1, false, *step.epoch_of_next});
      const Context context = ContextOf(step.is_sent ? role_ : peer_role_);
      const std::optional<Buffer> bytes =
          SampleAbout(codec_, context, *step.type, wish, builder_.RandomFor(name));
      if (!bytes) return;
      events.push_back({.received = !step.is_sent,
                        .peer = fmt::format("{}:{}", peer_role_, kPeer),
                        .content = Value::Object({{"hex", Value::Hex(*bytes)}}),
                        .is_cut = step.is_cut});
    }
    builder_.AddStateCase(fmt::format("from-{}/{}", peer_role_, name),
                          fmt::format("{}:{}", role_, kSelf), events);
  }

  CaseBuilder& builder_;
  const LoadedCodec& codec_;
  std::string_view role_;
  std::string_view peer_role_;
  std::vector<const MessageType*> incoming_;
};

bool MayBeLinked(const LoadedCodec& codec, std::string_view one, std::string_view other) {
  const std::vector<schema::LinkSyntax>& links = codec.declarations().links;
  return links.empty() || std::ranges::any_of(links, [&](const schema::LinkSyntax& link) {
           return (link.dialer == one && link.listener == other) ||
                  (link.dialer == other && link.listener == one);
         });
}

}  // namespace

void AddStateCases(CaseBuilder& builder) {
  const auto& codec = static_cast<const LoadedCodec&>(builder.codec());
  for (const std::string_view role : codec.traits().roles) {
    for (const std::string_view peer_role : codec.traits().roles) {
      if (builder.ClaimsRole(role) && codec.IsBelieved(peer_role) &&
          MayBeLinked(codec, role, peer_role))
        CasesOfAPair(builder, role, peer_role).AddAll();
    }
  }
}

}  // namespace wiretape::loaded
