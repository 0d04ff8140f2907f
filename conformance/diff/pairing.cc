#include "conformance/diff/pairing.h"

#include <algorithm>
#include <compare>
#include <utility>
#include <vector>

namespace wiretape::diff {
namespace {

// How many of each group are considered.
constexpr size_t kEntityCandidates = 32;
constexpr size_t kLinkCandidates = 128;

// Entities are told apart by their first few statements, and twins by how long they stay alike.
constexpr int kFirstStatements = 8;
constexpr int kTwinStatements = 1024;

// So many of a link's first statements are looked for among the openings of another.
constexpr size_t kTellingOpenings = 256;

// How unlike two things are. The default is that nothing sets them apart.
struct Distance {
  int disagreements = 0;  // Among the first statements.
  int unmatched = 0;      // Those that only one has. The look-ahead may just end there.
  int parting = 0;        // The sooner they part after that, the more.

  auto operator<=>(const Distance&) const = default;
};

template <typename T>
void AddFirstOfGroup(const Waiting<T>& waiting, uint64_t group, uint64_t kind, size_t most,
                     std::vector<T*>& candidates) {
  auto entry = waiting.lower_bound({group, 0});
  for (size_t i = 0; i < most && entry != waiting.end() && entry->first.first == group; ++i) {
    if (entry->second->kind == kind) candidates.push_back(entry->second);
    ++entry;
  }
}

// `candidates_for(item)` lists those of the other recording, and `distance(own, other)` judges two.
template <typename T>
T* ChoosePartner(T& own, auto candidates_for, auto distance) {
  std::vector<std::pair<Distance, T*>> ranked;
  for (T* candidate : candidates_for(own)) {
    const Distance apart = distance(own, *candidate);
    if (apart == Distance()) return candidate;
    ranked.emplace_back(apart, candidate);
  }
  std::ranges::sort(
      ranked, {}, [](const auto& entry) { return std::pair(entry.first, entry.second->ordinal); });
  for (const auto& entry : ranked) {
    const auto is_closer = [&](T* rival) { return distance(*rival, *entry.second) < entry.first; };
    if (std::ranges::none_of(candidates_for(*entry.second), is_closer)) return entry.second;
  }
  return nullptr;
}

// Whether it is its entity's first. The end of the look-ahead is no excuse for lacking that.
bool Opens(const Statement& statement) {
  return statement.ordinal == statement.lane->entity->ordinal;
}

void AddDistance(const Agreement& agreement, Both<Statement*> statements, Distance& distance) {
  auto& [first, second] = statements;
  for (int i = 0; i < kTwinStatements && (first != nullptr || second != nullptr); ++i) {
    const bool has_both = first != nullptr && second != nullptr;
    const bool agree = has_both && agreement.MayAgree(statements);
    if (i >= kFirstStatements && distance.disagreements > 0) return;
    if (i >= kFirstStatements && !agree) {
      distance.parting += kTwinStatements - i;
      return;
    }
    if (has_both ? !agree : Opens(first != nullptr ? *first : *second)) {
      ++distance.disagreements;
    } else if (!agree) {
      ++distance.unmatched;
    }
    for (Statement*& statement : statements) {
      if (statement != nullptr) statement = statement->next;
    }
  }
}

// How many of the one's first statements the other lacks. That does not depend on their order.
int CountLacking(const Connection& one, Connection& other) {
  if (other.sorted_openings.size() != other.openings.size()) {
    other.sorted_openings = other.openings;
    std::ranges::sort(other.sorted_openings);
  }
  const auto telling =
      std::span(one.openings).first(std::min(one.openings.size(), kTellingOpenings));
  return static_cast<int>(std::ranges::count_if(telling, [&](uint64_t fingerprint) {
    return !std::ranges::binary_search(other.sorted_openings, fingerprint);
  }));
}

}  // namespace

void FindPartner(Both<Side*> sides, int side, Connection& connection) {
  const auto candidates_for = [&](const Connection& of) {
    const auto own = sides[side]->waiting.find({of.kind, of.ordinal});
    const bool is_own = own != sides[side]->waiting.end() && own->second == &of;
    std::vector<Connection*> candidates;
    AddFirstOfGroup(sides[is_own ? 1 - side : side]->waiting, of.kind, of.kind, kLinkCandidates,
                    candidates);
    return candidates;
  };
  const auto distance = [](Connection& own, Connection& other) {
    return Distance{.disagreements = CountLacking(own, other) + CountLacking(other, own)};
  };
  Connection* partner = ChoosePartner(connection, candidates_for, distance);

  const auto stop_waiting = [&](int of_side, Connection& of, Connection* with) {
    sides[of_side]->waiting.erase({of.kind, of.ordinal});
    of.partner = with;
    of.is_alone = with == nullptr;
    of.openings = {};
    of.sorted_openings = {};
    of.openings.shrink_to_fit();
    of.sorted_openings.shrink_to_fit();
  };
  stop_waiting(side, connection, partner);
  if (partner != nullptr) stop_waiting(1 - side, *partner, &connection);
}

void FindPartner(const Agreement& agreement, int side, Entity& entity) {
  const auto candidates_for = [](const Entity& of) {
    const Connection& other = *of.lanes[0].connection->partner;
    std::vector<Entity*> candidates;
    AddFirstOfGroup(other.waiting_by_opening, *of.opening, of.kind, kEntityCandidates, candidates);
    AddFirstOfGroup(other.waiting_by_kind, of.kind, of.kind, kEntityCandidates, candidates);
    return candidates;
  };
  const auto distance = [&](const Entity& own, const Entity& other) {
    Distance sum;
    for (const int direction : {0, 1}) {
      AddDistance(agreement,
                  InOrder(side, own.lanes[direction].first, other.lanes[direction].first), sum);
    }
    return sum;
  };
  if (Entity* partner = ChoosePartner(entity, candidates_for, distance)) {
    Pair({&entity, partner});
    return;
  }
  entity.lanes[0].connection->StopWaiting(entity);
  entity.is_alone = true;
}

}  // namespace wiretape::diff
