#include "simulator/portal_keeper.h"

#include <iterator>
#include <ranges>

namespace wiretape::nebula {
namespace {

constexpr uint8_t kOpen = 2;
constexpr uint64_t kFarScope = 7;
constexpr Container kFarEntry{Container::kRuntime, kFarScope};

// A portal's one link has its id.
Portal PortalWith(uint64_t id) {
  return {.portal_id = id,
          .id = "gate",
          .near_container_id = "c0",
          .near_container = {0},
          .near_origin = {kZoneWidth * static_cast<double>(id), 0, kZoneWidth / 2},
          .near_rotation = kIdentity,
          .far_scope = kFarScope,
          .far_rotation = kIdentity,
          .half_width = 2,
          .half_height = 3};
}

}  // namespace

void PortalKeeper::Step(const Surroundings& around) {
  if (!handed_off_.empty()) {
    for (const Port& gateway : around.gateways)
      world_.network.Send(gateway, Id::kPortals, Portals{.removes = handed_off_});
    handed_off_.clear();
  }
  if (portals_.empty()) return;
  const auto chosen =
      std::next(portals_.begin(), world_.random.Between(0, std::ssize(portals_) - 1));
  auto& [id, kept] = *chosen;
  if (!kept.members) {
    Open(id, kept, around);
  } else if (!around.workers.empty() && world_.random.OneIn(3)) {
    HandOff(id, kept, world_.random.Pick(around.workers));
    portals_.erase(chosen);
  } else {
    kept.members.reset();
    Close(id, around);
  }
}

void PortalKeeper::Adopt(const PortalHandoff& handoff, const Surroundings& around) {
  const HandoffLink& link = handoff.links[0];
  Kept& kept = portals_[handoff.portal_id];
  kept = {link.generation, std::vector(link.members.begin(), link.members.end())};
  std::erase(handed_off_, handoff.portal_id);
  Publish(handoff.portal_id, kept, around);
}

void PortalKeeper::Open(uint64_t id, Kept& kept, const Surroundings& around) {
  ++kept.generation;
  const auto clients = std::views::keys(around.pawns);
  kept.members.emplace(clients.begin(), clients.end());
  Publish(id, kept, around);
  for (const auto& [client_id, pawn] : around.pawns) {
    const Instance prepare{.request_id = kept.generation,
                           .entity_id = pawn,
                           .destination = kFarEntry,
                           .source_worker = static_cast<uint16_t>(worker_),
                           .link_id = id};
    for (const Port& gateway : around.gateways)
      world_.network.Send(gateway, Id::kInstancePrepare, prepare);
  }
}

void PortalKeeper::Publish(uint64_t id, Kept& kept, const Surroundings& around) {
  Portal portal = PortalWith(id);
  FarRow row{"rt_7", kFarEntry};
  PortalLink link{.link_id = id,
                  .portal_id = id,
                  .party_hash = Random(id).Next(),
                  .far_scope = kFarScope,
                  .far_entry_id = row.container_id,
                  .far_entry = kFarEntry,
                  .state = kOpen,
                  .generation = kept.generation,
                  .members = *kept.members,
                  .far_rows = {&row, 1}};
  for (const Port& gateway : around.gateways) {
    world_.network.Send(gateway, Id::kPortals, Portals{.upserts = {&portal, 1}});
    world_.network.Send(gateway, Id::kPortalLinks, PortalLinks{.upserts = {&link, 1}});
  }
  const PortalAdjacency adjacency{.link_id = id,
                                  .generation = kept.generation,
                                  .state = kOpen,
                                  .far_scope = kFarScope,
                                  .portal = portal,
                                  .near_container = portal.near_container,
                                  .far_containers = {&row.container, 1}};
  for (const Port& worker : around.workers)
    world_.network.Send(worker, Id::kPortalAdjacency, adjacency);
}

void PortalKeeper::Close(uint64_t id, const Surroundings& around) {
  for (const Port& gateway : around.gateways)
    world_.network.Send(gateway, Id::kPortalLinks, PortalLinks{.removes = {&id, 1}});
  for (const Port& worker : around.workers)
    world_.network.Send(worker, Id::kPortalAdjacency,
                        PortalAdjacency{.removed = true, .link_id = id});
}

void PortalKeeper::HandOff(uint64_t id, Kept& kept, const Port& receiver) {
  HandoffLink link{
      .party = "party", .generation = kept.generation, .state = kOpen, .members = *kept.members};
  world_.network.Send(receiver, Id::kPortalHandoff, PortalHandoff{id, "c0", {&link, 1}});
  handed_off_.push_back(id);
}

}  // namespace wiretape::nebula
