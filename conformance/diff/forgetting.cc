#include "conformance/diff/forgetting.h"

#include <algorithm>
#include <vector>

namespace wiretape::diff {
namespace {

// A link with more lanes than this has one for each of many places, and loses those that are empty.
constexpr size_t kLanesAlwaysKept = 256;

// A link takes about as much memory as this many entities.
constexpr size_t kWeightOfLink = 16;

// Whether the item, and its partner too, satisfies `holds(side, item)`.
template <typename T>
bool HoldsForPair(Both<Side*> sides, int side, const T& item, auto holds) {
  return holds(*sides[side], item) &&
         (item.partner == nullptr || holds(*sides[1 - side], *item.partner));
}

class Sweep {
 public:
  Sweep(Both<Side*> sides, bool takes_live) : sides_(sides), takes_live_(takes_live) {}

  // Partners point to each other, so all are judged before any is erased.
  uint64_t Run() {
    for (const int side : {0, 1}) {
      for (auto& [id, connection] : sides_[side]->connections) Judge(side, connection);
    }
    for (Entity* entity : entities_) {
      Connection& connection = *entity->lanes[0].connection;
      for (const IdSpace space : {kFirstIds, kSecondIds, kTopics}) {
        const std::optional<uint64_t> id = entity->ids[space];
        if (id && connection.Find(space, *id) == entity) connection.by_id[space].erase(*id);
      }
      connection.StopWaiting(*entity);
      entity->lanes[0].connection = nullptr;
    }
    for (const int side : {0, 1}) {
      for (const uint32_t id : links_[side]) sides_[side]->connections.erase(id);
      for (auto& [id, connection] : sides_[side]->connections) {
        std::erase_if(connection.entities,
                      [](const auto& entity) { return entity->lanes[0].connection == nullptr; });
      }
    }
    return live_;
  }

 private:
  static bool IsIdle(const Side& side, const auto& item) { return !side.Holds(item.last_use); }

  void Judge(int side, Connection& connection) {
    const auto is_idle = [](const Side& of, const auto& item) { return IsIdle(of, item); };
    const auto is_closed = [](const Side& /*of*/, const Connection& item) {
      return item.is_closed;
    };
    if (HoldsForPair(sides_, side, connection, is_idle)) {
      const bool has_ended = HoldsForPair(sides_, side, connection, is_closed);
      if (has_ended || takes_live_) {
        links_[side].push_back(connection.link->id);
        if (!has_ended) ++live_;
        return;
      }
    }
    if (connection.lanes.size() > kLanesAlwaysKept)
      std::erase_if(connection.lanes,
                    [](const auto& entry) { return entry.second.first == nullptr; });

    // One that was only referred to, and never paired, is as good as ended.
    const auto is_over = [](const Side& /*of*/, const Entity& entity) {
      return entity.has_ended || entity.is_open();
    };
    for (const std::unique_ptr<Entity>& entity : connection.entities) {
      if (!HoldsForPair(sides_, side, *entity, is_idle)) continue;
      const bool has_ended = HoldsForPair(sides_, side, *entity, is_over);
      if (!has_ended && !takes_live_) continue;
      entities_.push_back(entity.get());
      if (!has_ended) ++live_;
    }
  }

  Both<Side*> sides_;
  bool takes_live_;
  Both<std::vector<uint32_t>> links_;
  std::vector<Entity*> entities_;
  uint64_t live_ = 0;
};

size_t WeightOf(const Side& side) {
  size_t weight = 0;
  for (const auto& [id, connection] : side.connections)
    weight += kWeightOfLink + connection.entities.size();
  return weight;
}

}  // namespace

uint64_t ForgetIdle(Both<Side*> sides, size_t limit) {
  Sweep(sides, /*takes_live=*/false).Run();
  if (std::max(WeightOf(*sides[0]), WeightOf(*sides[1])) <= limit) return 0;
  return Sweep(sides, /*takes_live=*/true).Run();
}

}  // namespace wiretape::diff
