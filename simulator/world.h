// What the simulated nodes share: the network, and what a control plane would tell them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/nebula/messages.h"
#include "simulator/network.h"

namespace wiretape::nebula {

constexpr int kTicksPerSecond = 60;

// The world is a row of zones along x. Worker n, counted from 1, owns the n-th.
constexpr float kZoneWidth = 100;

// About 500 bytes, since sequenced messages are never split.
constexpr size_t kEntriesPerBatch = 12;

// The behaviours of every entity, by the audience of their state.
constexpr uint8_t kPublicBehaviour = 0;
constexpr uint8_t kOwnerBehaviour = 1;
constexpr uint8_t kCustomBehaviour = 3;

// All nodes draw from the one `random`, so adding, removing or reordering a draw anywhere changes
// the traffic of every seed.
struct World {
  explicit World(SimulationOptions chosen)
      : options(std::move(chosen)), random(options.seed), network(random.Next(), options.vantage) {}

  // True once, for the chosen bug, when its time has come.
  bool InjectsBug(Bug bug) {
    if (options.bug != bug || has_injected_bug || !IsBugDue()) return false;
    has_injected_bug = true;
    return true;
  }

  bool IsBugDue() const {
    const int64_t start_ns = options.vantage.start_ns;
    if (network.messages_sent() >= options.most_records / 2) return network.now_ns() >= start_ns;
    return network.now_ns() >=
           std::max(options.duration_ns / 2, start_ns + (options.duration_ns - start_ns) / 4);
  }

  // Whether the servers have what came with this version. Nothing is drawn for what they lack.
  bool Has(int since) const { return options.version >= since; }

  // A random number from `low` up to `high`.
  float Uniform(float low, float high) {
    return low + (high - low) * static_cast<float>(random.Fraction());
  }

  // True about once in that many seconds, if asked every tick.
  bool AboutEverySeconds(uint64_t seconds) { return random.OneIn(seconds * kTicksPerSecond); }

  // Sends the entries in as many batches as they need, and clears them.
  void SendStates(const Port& port, Id id, uint16_t worker, std::vector<StateEntry>& entries,
                  Delivery delivery) {
    for (size_t first = 0; first < entries.size(); first += kEntriesPerBatch) {
      const List<StateEntry> some(&entries[first],
                                  std::min(kEntriesPerBatch, entries.size() - first));
      network.Send(port, id, StateBatch{tick, worker, some}, delivery);
    }
    entries.clear();
  }

  SimulationOptions options;
  Random random;
  Network network;
  uint32_t tick = 1'400'000'000;
  bool has_injected_bug = false;
  std::map<EntityId, int> holder;        // Of each live entity: who has it, or is about to.
  std::map<uint64_t, EntityId> pawn_of;  // By client id.
};

// A worker or a gateway: a node that others connect to.
class Server : public Node {
 public:
  using Node::Node;

  // A connection to `peer` has opened, of which `port` is this node's end; or it has closed.
  virtual void Link(Node& peer, Port port) = 0;
  virtual void Unlink(Node& peer) = 0;

  // A worker loses everything, and comes back as a new process.
  virtual void Restart() {}
};

// Workers are counted from 1, and the others from 0. `world` and `gateways` must outlive the node.
std::unique_ptr<Server> MakeSimulatedWorker(World& world, int index);
std::unique_ptr<Server> MakeSimulatedGateway(World& world, int index);
std::unique_ptr<Node> MakeSimulatedClient(World& world, int index,
                                          std::span<const std::unique_ptr<Server>> gateways);

// A player's stable identity: 64 hex digits.
inline std::string IdentityOf(uint64_t client_id) { return ToHex(Random(client_id).Bytes(32)); }

}  // namespace wiretape::nebula
