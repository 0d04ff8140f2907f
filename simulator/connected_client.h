// A simulated gateway's end of a client's link.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "simulator/far_relay.h"
#include "simulator/network.h"

namespace wiretape::nebula {

struct ConnectedClient {
  // Adds a reliable message to the batch, in the client's own version. It does nothing if that
  // version lacks the message.
  void Enqueue(Network& network, Id id, const auto& body) {
    constexpr size_t kBatchBytes = 1100;
    if (FirstVersionWith(id) > port.version()) return;
    batch.push_back(ToBuffer(network.Encoded(port, id, body)));
    batch_bytes += batch.back().size();
    if (batch_bytes >= kBatchBytes) FlushBatch(network);
  }

  void FlushBatch(Network& network);

  // Each passes on a worker's news in the form that is for this client alone.
  void EnqueueLinks(Network& network, const PortalLinks& news);
  void EnqueueMarkers(Network& network, FarRelay::Update update);

  // Tells it of the one instance that the simulated world has.
  void EnqueueContainers(Network& network);

  Port port;
  uint64_t client_id = 0;  // 0 until its Hello.
  uint64_t generation = 0;
  bool joined = false;                       // A worker has announced its pawn.
  std::map<EntityId, uint16_t> view_counts;  // How often each entity has come into its view.
  std::vector<Buffer> batch;                 // Reliable messages that wait for the end of the tick.
  size_t batch_bytes = 0;
  std::vector<StateEntry> entries;
  FarView markers;
};

}  // namespace wiretape::nebula
