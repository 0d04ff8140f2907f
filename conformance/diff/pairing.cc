#include "conformance/diff/pairing.h"

#include <algorithm>
#include <compare>
#include <utility>
#include <vector>

namespace wiretape::diff {
namespace {

// A double is sought among this many, which is quick. The nearest is sought among fewer.
constexpr size_t kSoughtDoubles = 2048;
constexpr size_t kEntityCandidates = 32;
constexpr size_t kLinkCandidates = 64;

// Entities are told apart by their first few statements, and twins by how long they stay alike.
constexpr int kFirstStatements = 8;
constexpr int kTwinStatements = 1024;

// So many of a link's first statements are looked for among the openings of another.
constexpr size_t kTellingOpenings = 256;

// How unlike two things are. The default is that nothing sets them apart, and each is then the
// other's double.
struct Distance {
  int disagreements = 0;  // Among the first statements.
  int unmatched = 0;      // Those that only one has. The look-ahead may just end there.
  int parting = 0;        // The sooner they part after that, the more.

  auto operator<=>(const Distance&) const = default;
};

// The first of the group's first `most` items for which `holds` is true, or null.
template <typename T>
T* FindInGroup(const Waiting<T>& waiting, uint64_t group, size_t most, auto holds) {
  auto entry = waiting.lower_bound({group, 0});
  for (size_t i = 0; i < most && entry != waiting.end() && entry->first.first == group; ++i) {
    if (holds(*entry->second)) return entry->second;
    ++entry;
  }
  return nullptr;
}

template <typename T>
void AddFirstOfGroup(const Waiting<T>& waiting, uint64_t group, uint64_t kind, size_t most,
                     std::vector<T*>& candidates) {
  FindInGroup(waiting, group, most, [&](T& item) {
    if (item.kind == kind) candidates.push_back(&item);
    return false;
  });
}

// Whether it is its entity's first. The end of the look-ahead is no excuse for lacking that.
bool Opens(const Statement& statement) {
  return statement.ordinal == statement.lane->entity->ordinal;
}

// In both of these, `side` is the recording that the first item is of.
class EntityMatcher {
 public:
  explicit EntityMatcher(const Agreement& agreement) : agreement_(agreement) {}

  // The first double that `accepts` returns true for.
  Entity* FindDouble(int side, const Entity& entity, auto accepts) const {
    const auto is_found = [&](const Entity& other) {
      return other.kind == entity.kind &&
             Measure(side, entity, other, /*only_doubles=*/true) == Distance() && accepts();
    };
    return FindInGroup(OtherLinkOf(entity).waiting_by_opening, *entity.opening, kSoughtDoubles,
                       is_found);
  }

  static std::vector<Entity*> CandidatesFor(int /*side*/, const Entity& entity) {
    const Connection& other = OtherLinkOf(entity);
    std::vector<Entity*> candidates;
    AddFirstOfGroup(other.waiting_by_opening, *entity.opening, entity.kind, kEntityCandidates,
                    candidates);
    AddFirstOfGroup(other.waiting_by_kind, entity.kind, entity.kind, kEntityCandidates, candidates);
    return candidates;
  }

  // Whether the one of this entity's kind with that ordinal, in the other recording, is unpaired.
  static bool IsWaiting(int /*its_side*/, const Entity& entity, uint64_t ordinal) {
    return OtherLinkOf(entity).waiting_by_kind.contains({entity.kind, ordinal});
  }

  // With `only_doubles`, it stops at the first thing that sets them apart.
  Distance Measure(int side, const Entity& own, const Entity& other,
                   bool only_doubles = false) const {
    Distance distance;
    for (const int direction : {0, 1}) {
      AddLane(InOrder(side, own.lanes[direction].first, other.lanes[direction].first), only_doubles,
              distance);
    }
    return distance;
  }

 private:
  static const Connection& OtherLinkOf(const Entity& entity) {
    return *entity.lanes[0].connection->partner;
  }

  void AddLane(Both<Statement*> statements, bool only_doubles, Distance& distance) const {
    auto& [first, second] = statements;
    for (int i = 0; i < kTwinStatements && (first != nullptr || second != nullptr); ++i) {
      if (only_doubles && distance != Distance()) return;
      if (i >= kFirstStatements && distance.disagreements > 0) return;
      const bool has_both = first != nullptr && second != nullptr;
      const bool agree = has_both && agreement_.MayAgree(statements);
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

  const Agreement& agreement_;
};

// Links are compared by which statements they start with, whatever their order.
class LinkMatcher {
 public:
  explicit LinkMatcher(Both<Side*> sides) : sides_(sides) {}

  Connection* FindDouble(int side, Connection& link, auto accepts) const {
    const auto is_found = [&](Connection& other) {
      return CountLacking(link, other, 1) == 0 && CountLacking(other, link, 1) == 0 && accepts();
    };
    return FindInGroup(sides_[1 - side]->waiting, link.kind, kSoughtDoubles, is_found);
  }

  std::vector<Connection*> CandidatesFor(int side, const Connection& link) const {
    std::vector<Connection*> candidates;
    AddFirstOfGroup(sides_[1 - side]->waiting, link.kind, link.kind, kLinkCandidates, candidates);
    return candidates;
  }

  bool IsWaiting(int its_side, const Connection& link, uint64_t ordinal) const {
    return sides_[its_side]->waiting.contains({link.kind, ordinal});
  }

  static Distance Measure(int /*side*/, Connection& own, Connection& other) {
    return {.disagreements =
                CountLacking(own, other, INT32_MAX) + CountLacking(other, own, INT32_MAX)};
  }

 private:
  // How many of the one's first statements the other lacks, up to `enough`.
  static int CountLacking(const Connection& one, Connection& other, int enough) {
    if (other.sorted_openings.size() != other.openings.size()) {
      other.sorted_openings = other.openings;
      std::ranges::sort(other.sorted_openings);
    }
    const size_t telling = std::min(one.openings.size(), kTellingOpenings);
    int lacking = 0;
    for (size_t i = 0; i < telling && lacking < enough; ++i) {
      if (!std::ranges::binary_search(other.sorted_openings, one.openings[i])) ++lacking;
    }
    return lacking;
  }

  Both<Side*> sides_;
};

template <typename T>
T* DoubleOf(const auto& matcher, int side, T& item) {
  return matcher.FindDouble(side, item, [] { return true; });
}

template <typename T>
size_t CountDoubles(const auto& matcher, int side, T& item) {
  size_t count = 0;
  matcher.FindDouble(side, item, [&] {
    ++count;
    return false;
  });
  return count;
}

// Whether the item and its twins are more than their doubles, so that one will be left over.
template <typename T>
bool IsSpare(const auto& matcher, int side, T& item) {
  T* its_double = DoubleOf(matcher, side, item);
  return its_double != nullptr &&
         CountDoubles(matcher, 1 - side, *its_double) > CountDoubles(matcher, side, item);
}

// The answer is kept for as long as it holds, since many may ask about one item.
template <typename T>
bool HasDouble(const auto& matcher, int side, T& item) {
  if (item.lacks_double) return false;
  if (item.double_at && matcher.IsWaiting(1 - side, item, *item.double_at)) return true;
  const T* found = DoubleOf(matcher, side, item);
  item.lacks_double = found == nullptr;
  if (found != nullptr) item.double_at = found->ordinal;
  return found != nullptr;
}

template <typename T>
T* ChoosePartner(const auto& matcher, int side, T& own) {
  if (T* found = DoubleOf(matcher, side, own)) return found;
  const std::vector<T*> candidates = matcher.CandidatesFor(side, own);
  std::vector<std::pair<Distance, T*>> ranked;
  for (T* candidate : candidates) {
    const Distance apart = matcher.Measure(side, own, *candidate);
    if (apart == Distance() || !HasDouble(matcher, 1 - side, *candidate))
      ranked.emplace_back(apart, candidate);
  }
  std::ranges::sort(
      ranked, {}, [](const auto& entry) { return std::pair(entry.first, entry.second->ordinal); });
  for (const auto& entry : ranked) {
    const auto is_closer = [&](T* rival) {
      return matcher.Measure(side, *rival, *entry.second) < entry.first &&
             !HasDouble(matcher, side, *rival);
    };
    if (std::ranges::none_of(matcher.CandidatesFor(1 - side, *entry.second), is_closer))
      return entry.second;
  }
  const bool has_spare = !candidates.empty() && IsSpare(matcher, 1 - side, *candidates.front());
  return has_spare ? candidates.front() : nullptr;
}

void StopWaiting(Side& side, Connection& connection, Connection* partner) {
  side.waiting.erase({connection.kind, connection.ordinal});
  connection.partner = partner;
  connection.is_alone = partner == nullptr;
  connection.openings = std::vector<uint64_t>();
  connection.sorted_openings = std::vector<uint64_t>();
}

}  // namespace

void FindPartner(Both<Side*> sides, int side, Connection& connection) {
  Connection* partner = ChoosePartner(LinkMatcher(sides), side, connection);
  StopWaiting(*sides[side], connection, partner);
  if (partner != nullptr) StopWaiting(*sides[1 - side], *partner, &connection);
}

void FindPartner(const Agreement& agreement, int side, Entity& entity) {
  if (Entity* partner = ChoosePartner(EntityMatcher(agreement), side, entity)) {
    Pair({&entity, partner});
    return;
  }
  entity.lanes[0].connection->StopWaiting(entity);
  entity.is_alone = true;
}

}  // namespace wiretape::diff
