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

  void Receive(Node& /*from*/, const Message& message) override {
    welcomed_ = welcomed_ || IdOf(message) == Id::kWelcome;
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
    }
  }

 private:
  void Connect() {
    gateway_ = world_.random.Pick(gateways_).get();
    const std::array<Port, 2> ports =
        world_.network.Connect(*this, *gateway_, world_.random.Between(10, 60) * kMillisecond);
    gateway_->Link(*this, ports[1]);
    port_ = ports[0];
    welcomed_ = false;
    world_.network.Send(port_, Id::kHello,
                        Hello{.version = kReferenceVersion,
                              .role = static_cast<uint8_t>(Role::kClient),
                              .id = endpoint.name});
  }

  World& world_;
  std::span<const std::unique_ptr<Server>> gateways_;
  Server* gateway_ = nullptr;
  Port port_;
  bool welcomed_ = false;
  std::array<uint8_t, 6> keys_{};
};

}  // namespace

std::unique_ptr<Node> MakeSimulatedClient(World& world, int index,
                                          std::span<const std::unique_ptr<Server>> gateways) {
  return std::make_unique<SimulatedClient>(world, index, gateways);
}

}  // namespace wiretape::nebula
