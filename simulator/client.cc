#include "simulator/world.h"

namespace wiretape::nebula {
namespace {

// Connects, plays for a while, drops out, and comes back through any gateway.
class SimulatedClient : public Node {
 public:
  SimulatedClient(World& world, int number, std::span<const std::unique_ptr<Server>> gateways)
      : Node(Role::kClient, number, fmt::format("c{}", number)),
        world_(world),
        gateways_(gateways) {}

  void Receive(Node& /*from*/, const Message& message, Delivery /*delivery*/) override {
    welcomed_ = welcomed_ || IdOf(message) == Id::kWelcome;
    for (const Message& unit : message.units()) {
      if (IdOf(unit) == Id::kEntitySpawn) last_seen_ = unit.As<Spawn>().net_id;
      if (IdOf(unit) == Id::kPortalLinks) WarmUp(unit.As<PortalLinks>());
      if (IdOf(unit) == Id::kInstancePrepare) {
        Instance ready = unit.As<Instance>();
        ready.success = true;
        world_.network.Send(port_, Id::kInstanceReady, ready);
      }
    }
  }

  void Tick() override {
    Network& network = world_.network;
    if (!port_.is_open()) {
      if (world_.AboutEverySeconds(1)) Connect();
    } else if (world_.AboutEverySeconds(25)) {
      network.Close(port_);
      gateway_->Unlink(*this);
    } else if (welcomed_ && (world_.tick + index) % 2 == 0) {
      if (world_.random.OneIn(10)) keys_[0] = world_.random.Below(16);
      keys_[2] += world_.random.Below(3);
      std::vector<InputFrame> frames = {
          {world_.tick - 2, keys_}, {world_.tick - 1, keys_}, {world_.tick, keys_}};
      network.Send(port_, Id::kClientInput, Input{0, frames}, Delivery::kSequenced);
    } else if (welcomed_ && world_.AboutEverySeconds(1)) {
      network.Send(port_, Id::kPing, Ping{static_cast<double>(network.now_ns()) / kSecond},
                   Delivery::kSequenced);
    } else if (welcomed_ && port_.version() >= kWithRequests && world_.AboutEverySeconds(1)) {
      ++calls_;
      network.Send(port_, Id::kClientRequest,
                   ClientRequest{calls_, ClientRequest::kWantsReply, last_seen_, kPublicBehaviour,
                                 /*method_hash=*/0x811c9dc5, keys_});
    }
  }

 private:
  int Version() const {
    const int newest = world_.options.version;
    const bool is_behind = world_.Has(kWithMarkers) && index % 3 == 2;
    return is_behind && GatewayAccepts(newest, newest - 1) ? newest - 1 : newest;
  }

  void WarmUp(const PortalLinks& news) {
    for (const PortalLink& link : news.upserts) {
      if ((link.flags & PortalLink::kIsMember) != 0)
        world_.network.Send(port_, Id::kPortalWarm, PortalWarm{link.link_id, link.generation});
    }
  }

  void Connect() {
    gateway_ = world_.random.Pick(gateways_).get();
    const std::array<Port, 2> ports = world_.network.Connect(
        *this, *gateway_, world_.random.Between(10, 60) * kMillisecond, Version());
    gateway_->Link(*this, ports[1]);
    port_ = ports[0];
    welcomed_ = false;
    world_.network.Send(port_, Id::kHello,
                        Hello{.version = static_cast<uint16_t>(Version()),
                              .role = static_cast<uint8_t>(Role::kClient),
                              .id = endpoint.name});
  }

  World& world_;
  std::span<const std::unique_ptr<Server>> gateways_;
  Server* gateway_ = nullptr;
  Port port_;
  bool welcomed_ = false;
  EntityId last_seen_ = 0;  // What it sends its requests to, though that may have left its view.
  uint32_t calls_ = 0;
  std::array<uint8_t, 6> keys_{};
};

}  // namespace

std::unique_ptr<Node> MakeSimulatedClient(World& world, int index,
                                          std::span<const std::unique_ptr<Server>> gateways) {
  return std::make_unique<SimulatedClient>(world, index, gateways);
}

}  // namespace wiretape::nebula
