#include "conformance/loaded/samples.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/loaded/codec.h"
#include "core/loaded/mentions.h"
#include "core/schema/summary.h"

namespace wiretape::loaded {
namespace {

using schema::Member;
using schema::Node;
using Kind = Node::Kind;

// So many samples are kept although they reach nothing new. That makes it most unlikely that two
// bools agree in all of them, and so could change places unnoticed.
constexpr size_t kLeastSamples = 24;

// The search ends when so many attempts in a row have reached nothing new, or at either limit.
constexpr int kAttemptsWithoutNews = 200;
constexpr int kMostAttempts = 5000;
constexpr size_t kMostValuesInAll = 1'000'000;

bool Fulfils(const Codec& codec, Context context, ByteView bytes, const Wish& wish) {
  Arena arena;
  const Message message = codec.Decode(context, bytes, arena);
  const bool needs_epoch = FactsOf(*message.type).Says(schema::kSaysEpoch);
  std::set<EntityId> entities;
  size_t mentions = 0;
  bool has_epochs = true;
  ForEachMention(codec, message, [&](const Mention& mention) {
    has_epochs = has_epochs && mentions < wish.entities.size() &&
                 mention.epoch == wish.entities[mentions].epoch;
    entities.insert(mention.entity);
    ++mentions;
  });
  return mentions == wish.entities.size() && entities.size() == mentions &&
         (has_epochs || !needs_epoch);
}

// A case that is opaque or invalid from its start has nothing in it to reach.
bool HasReachedAll(const Node& root, const std::set<Branch>& reached) {
  bool has_all = true;
  const auto require = [&](const void* place, size_t least) {
    const auto found = reached.lower_bound({place, least});
    has_all =
        has_all && found != reached.end() && found->first == place && found->second != kReached;
  };
  schema::ForEachNode(root, [&](const Node& node) {
    const bool is_dead_end = node.kind == Kind::kOpaque || node.kind == Kind::kInvalid;
    if (is_dead_end || node.hint == Hint::kReserved) return false;
    has_all = has_all && (node.kind == Kind::kNothing || reached.contains({&node, kReached}));
    if (node.is_optional() || node.kind == Kind::kList) require(&node, 1);
    for (const Member& member : node.members) {
      const Kind kind = member.node->kind;
      if (!member.condition.empty() && kind != Kind::kOpaque && kind != Kind::kInvalid)
        require(&member, 1);
    }
    return node.kind != Kind::kBits;
  });
  return has_all;
}

}  // namespace

Samples SamplesOf(const Codec& codec, Context context, const MessageType& type, Random random) {
  std::vector<Buffer> samples;
  std::set<Branch> reached;
  Tries tries;
  size_t values = 0;
  int last_news = 0;
  for (int attempt = 0; attempt < kMostAttempts && values < kMostValuesInAll; ++attempt) {
    if (attempt - last_news > kAttemptsWithoutNews) break;
    const auto mood = static_cast<Mood>(attempt % kMoods);
    auto [bytes, taken, drawn] = AttemptSample(codec, context, type, mood, nullptr, tries, random);
    values += drawn;
    if (!bytes) continue;
    const size_t reached_before = reached.size();
    reached.merge(taken);
    const bool is_news = reached.size() > reached_before;
    if (is_news) last_news = attempt;
    const bool is_wanted =
        samples.size() < kLeastSamples && std::ranges::count(samples, *bytes) == 0;
    if (is_news || is_wanted) samples.push_back(std::move(*bytes));
    // Without a choice to make, there is nothing more to find.
    if (tries.empty() && samples.size() == kLeastSamples) break;
  }
  const bool is_complete = HasReachedAll(*FactsOf(type).root, reached);
  return {std::move(samples), is_complete};
}

std::optional<Buffer> SampleAbout(const Codec& codec, Context context, const MessageType& type,
                                  const Wish& wish, Random random) {
  Tries tries;
  size_t values = 0;
  for (int attempt = 0; attempt < kAttemptsWithoutNews && values < kMostValuesInAll; ++attempt) {
    Attempt made = AttemptSample(codec, context, type, Mood::kSmall, &wish, tries, random);
    values += made.values;
    if (made.bytes && Fulfils(codec, context, *made.bytes, wish)) return std::move(made.bytes);
  }
  return std::nullopt;
}

}  // namespace wiretape::loaded
