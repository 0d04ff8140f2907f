#include "simulator/simulator.h"

#include "core/base/text.h"
#include "simulator/world.h"

namespace wiretape::nebula {
namespace {

constexpr auto kBugs = std::to_array<BugInfo>({
    {Bug::kEpochRegression, "epoch-regression", "epoch/backwards"},
    {Bug::kSplitBrain, "split-brain", "epoch/split-brain"},
    {Bug::kDoubleTransfer, "double-transfer", "epoch/duplicate-transfer"},
    {Bug::kKeepsPublishing, "keeps-publishing", "epoch/sent-after-transfer"},
    {Bug::kTransferMismatch, "transfer-mismatch", "epoch/transfer-mismatch"},
    {Bug::kWrongReceiver, "wrong-receiver", "authority/wrong-receiver"},
    {Bug::kLeakClaims, "leak-claims", "privacy/claims", kWithClaims},
    {Bug::kTruncatedMessage, "truncated-message", "wire/malformed"},
    {Bug::kStaleRelay, "stale-relay", "epoch/stale-relayed"},
    {Bug::kLeakAudience, "leak-audience", "privacy/audience", kWithAudiences},
    {Bug::kLeakOwnerState, "leak-owner-state", "privacy/other-client"},
});

// Runs the mesh only as far as it takes to yield the next record.
class Simulation : public RecordSource {
 public:
  explicit Simulation(SimulationOptions options) : world_(std::move(options)) {
    for (int i = 0; i < world_.options.gateways; ++i)
      gateways_.push_back(MakeSimulatedGateway(world_, i));
    for (int i = 0; i < world_.options.clients; ++i)
      clients_.push_back(MakeSimulatedClient(world_, i, gateways_));
    for (int i = 1; i <= world_.options.workers; ++i) {
      workers_.push_back(MakeSimulatedWorker(world_, i));
      Join(*workers_.back());
    }
  }

  bool HasNode(std::string_view label) const {
    const auto is_it = [&](const auto& node) { return node->endpoint.Label() == label; };
    return std::ranges::any_of(workers_, is_it) || std::ranges::any_of(gateways_, is_it) ||
           std::ranges::any_of(clients_, is_it);
  }

  Result<const Record*> Next() override {
    std::deque<OwnedRecord>& records = world_.network.records();
    if (yielded_ > 0 && !records.empty()) records.pop_front();
    while (records.empty() && world_.network.now_ns() < world_.options.duration_ns) Tick();
    if (records.empty() || yielded_ >= world_.options.most_records) {
      if (world_.options.bug == Bug::kNone || world_.has_injected_bug) return nullptr;
      return Fail("the bug had no chance to strike; simulate for longer, or with more nodes");
    }
    ++yielded_;
    current_ = records.front().view();
    return &current_;
  }

 private:
  // A worker's end of its link to another server.
  struct Connection {
    Server* other;
    Port port;
  };

  // Every other server dials the worker.
  void Join(Server& worker) {
    std::vector<Connection>& own = connections_[worker.index];
    own.clear();
    for (const auto* servers : {&workers_, &gateways_}) {
      for (const auto& other : *servers) {
        if (other.get() == &worker) continue;
        const int64_t latency_ns = world_.random.Between(200, 2000) * kMicrosecond;
        const auto ports =
            world_.network.Connect(*other, worker, latency_ns, world_.options.version);
        other->Link(worker, ports[0]);
        worker.Link(*other, ports[1]);
        own.push_back({other.get(), ports[1]});
        if (servers == &workers_) connections_[other->index].push_back({&worker, ports[0]});
      }
    }
  }

  void Crash(Server& worker) {
    for (const Connection& connection : connections_[worker.index]) {
      if (!connection.port.is_open()) continue;
      world_.network.Close(connection.port);
      connection.other->Unlink(worker);
    }
    for (auto& [index, connections] : connections_)
      std::erase_if(connections,
                    [](const Connection& connection) { return !connection.port.is_open(); });
    worker.Restart();
    down_ = &worker;
  }

  void Tick() {
    ++world_.tick;
    ++ticks_;
    world_.network.RunUntil(ticks_ * kSecond / kTicksPerSecond);
    // One worker at a time is down, and never the first.
    if (down_ != nullptr && world_.AboutEverySeconds(1)) {
      Join(*down_);
      down_ = nullptr;
    } else if (down_ == nullptr && workers_.size() > 1 && world_.AboutEverySeconds(20)) {
      Crash(*workers_[world_.random.Between(1, std::ssize(workers_) - 1)]);
    }
    for (const auto& worker : workers_) {
      if (worker.get() != down_) worker->Tick();
    }
    for (const auto& gateway : gateways_) gateway->Tick();
    for (const auto& client : clients_) client->Tick();
  }

  World world_;
  std::vector<std::unique_ptr<Server>> workers_;
  std::vector<std::unique_ptr<Server>> gateways_;
  std::vector<std::unique_ptr<Node>> clients_;
  std::map<int, std::vector<Connection>> connections_;  // By worker.
  Server* down_ = nullptr;  // The worker that has crashed and not yet come back.
  int64_t ticks_ = 0;
  uint64_t yielded_ = 0;
  Record current_;
};

}  // namespace

std::span<const BugInfo> AllBugs() { return kBugs; }

Result<std::unique_ptr<RecordSource>> Simulate(SimulationOptions options) {
  if (!GetCodec().Knows(options.version)) {
    return Fail("version {} is not one of Nebula's, which are {} to {}", options.version,
                kOldestVersion, kNewestVersion);
  }
  const auto bug = std::ranges::find(kBugs, options.bug, &BugInfo::bug);
  if (bug != kBugs.end() && options.version < bug->since)
    return Fail("the bug {} needs version {} or later", bug->name, bug->since);
  // Only the culprit's own capture can show this one.
  if (options.bug == Bug::kKeepsPublishing && options.vantage.node.empty())
    options.vantage.node = fmt::format("worker:{}", options.culprit);
  if (options.culprit > options.workers)
    return Fail("the culprit is worker {}, but the mesh has only {}", options.culprit,
                Count(options.workers, "worker"));
  const std::string node = options.vantage.node;
  auto simulation = std::make_unique<Simulation>(std::move(options));
  if (!node.empty() && !simulation->HasNode(node)) {
    return Fail("the mesh has no node {}; its first are worker:1, gateway:g0 and client:c0",
                Quoted(node));
  }
  return simulation;
}

}  // namespace wiretape::nebula
