// The portals of a simulated worker. Each has at most one link, which opens for the players who are
// on the worker, closes again, and now and then goes to a neighbour together with its portal.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/nebula/messages.h"
#include "simulator/world.h"

namespace wiretape::nebula {

class PortalKeeper {
 public:
  // What the worker has at the moment.
  struct Surroundings {
    std::vector<Port> gateways;
    std::vector<Port> workers;
    std::map<uint64_t, EntityId> pawns;  // By client id.
  };

  // It starts with one portal, whose id is the worker's index. `world` must outlive it.
  PortalKeeper(World& world, int worker) : world_(world), worker_(worker) { portals_[worker]; }

  // Takes one of its portals a step further.
  void Step(const Surroundings& around);

  void Adopt(const PortalHandoff& handoff, const Surroundings& around);

 private:
  struct Kept {
    uint32_t generation = 0;
    std::optional<std::vector<uint64_t>> members;  // Of its link, while that is open.
  };

  void Open(uint64_t id, Kept& kept, const Surroundings& around);
  void Publish(uint64_t id, Kept& kept, const Surroundings& around);
  void Close(uint64_t id, const Surroundings& around);
  void HandOff(uint64_t id, Kept& kept, const Port& receiver);

  World& world_;
  int worker_;
  std::map<uint64_t, Kept> portals_;
  std::vector<uint64_t> handed_off_;  // They are withdrawn from the gateways at the next step.
};

}  // namespace wiretape::nebula
