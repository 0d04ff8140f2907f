#include "simulator/connected_client.h"

#include <algorithm>

namespace wiretape::nebula {
namespace {

// Visits the items in runs of at most `most`.
template <typename T>
void ForEachRun(std::vector<T>& items, size_t most, auto visit) {
  for (size_t first = 0; first < items.size(); first += most)
    visit(List<T>(&items[first], std::min(most, items.size() - first)));
}

}  // namespace

void ConnectedClient::FlushBatch(Network& network) {
  std::vector<ByteView> items(batch.begin(), batch.end());
  if (!items.empty()) network.Send(port, Id::kBatch, Batch{items});
  batch.clear();
  batch_bytes = 0;
}

void ConnectedClient::EnqueueLinks(Network& network, const PortalLinks& news) {
  std::vector<PortalLink> links(news.upserts.begin(), news.upserts.end());
  for (PortalLink& link : links) {
    const bool is_member = std::ranges::count(link.members, client_id) > 0;
    if (is_member) link.flags |= PortalLink::kIsMember | PortalLink::kMayLook;
    link.members = {};
    link.observers = {};
  }
  Enqueue(network, Id::kPortalLinks, PortalLinks{links, news.removes});
}

void ConnectedClient::EnqueueMarkers(Network& network, FarRelay::Update update) {
  constexpr size_t kMostEntries = 64;
  constexpr size_t kMostPoses = 128;
  ForEachRun(update.entries, kMostEntries,
             [&](List<FarEntry> some) { Enqueue(network, Id::kFarEntities, FarEntities{some}); });
  ForEachRun(update.poses, kMostPoses,
             [&](List<FarPose> some) { Enqueue(network, Id::kFarPoses, FarPoses{some}); });
}

void ConnectedClient::EnqueueContainers(Network& network) {
  Lease lease{.container_index = Container::kRuntime,
              .container_id = "rt_7",
              .worker_index = 1,
              .worker_id = "w1",
              .lease_epoch = 1,
              .state = "active",
              .has_instance = true,
              .instance = InstanceInfo{.instance_id = 7, .content_resource = "dungeon"}};
  InstancePose pose{.pose_origin = {0, -100, 0}, .pose_rotation = FromEulerDegrees({0, 90, 0})};
  Enqueue(network, Id::kContainerOwnership,
          Ownership{.flags = Ownership::kComplete, .upserts = {&lease, 1}, .poses = {&pose, 1}});
}

}  // namespace wiretape::nebula
