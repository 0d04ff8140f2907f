// The simulated network, which also records its traffic.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>

#include "core/base/random.h"
#include "core/nebula/codec.h"
#include "simulator/simulator.h"

namespace wiretape::nebula {

constexpr int64_t kMicrosecond = 1000;  // The resolution of most captures.

struct Wire;

// One node's end of a connection.
struct Port {
  std::shared_ptr<Wire> wire;
  uint8_t side = 0;

  bool is_open() const;
  int version() const;  // It must have a wire.
};

// A worker, a gateway or a client.
class Node {
 public:
  Node(Role role, int number, std::string name)
      : endpoint{std::string(Name(role)), std::move(name)}, index(number) {}
  virtual ~Node() = default;

  // Gets each message that arrives and decodes. The message lasts only for the call.
  virtual void Receive(Node& from, const Message& message, Delivery delivery) = 0;

  // Called 60 times in each simulated second.
  virtual void Tick() = 0;

  Endpoint endpoint;
  int index;  // Among the nodes of its role.
};

// One connection, which its two ports share. The arrays are by side: the dialer, then the listener.
struct Wire {
  // When the last message of each class arrives. None may pass it.
  struct Direction {
    int64_t last_reliable_ns = 0;
    int64_t last_sequenced_ns = 0;
  };

  std::shared_ptr<Link> link;
  std::array<Node*, 2> nodes{};
  std::array<Direction, 2> directions;
  int64_t latency_ns = 0;
  bool open = true;
  bool recorded = false;  // Whether any record has been about it.
};

inline bool Port::is_open() const { return wire != nullptr && wire->open; }
inline int Port::version() const { return wire->link->version; }

// Delays every message, loses 1% of the sequenced ones and holds up 1% of the reliable ones. It
// keeps the simulation's clock. The nodes must outlive it, or at least its last RunUntil.
class Network {
 public:
  Network(uint64_t seed, Vantage vantage)
      : random_(seed), capture_random_(~seed), vantage_(std::move(vantage)) {}

  // The dialer's port, then the listener's.
  std::array<Port, 2> Connect(Node& dialer, Node& listener, int64_t latency_ns, int version);

  // What is still on its way is lost.
  void Close(const Port& port);

  // Each does nothing on a port that is not open.
  void SendBytes(const Port& port, ByteView bytes, Delivery delivery);
  void Send(const Port& port, Id id, const auto& body, Delivery delivery = Delivery::kReliable) {
    if (port.is_open()) SendBytes(port, Encoded(port, id, body), delivery);
  }

  // The message in the port's version, which must have it. It lasts until the next call of this or
  // Send.
  ByteView Encoded(const Port& port, Id id, const auto& body) {
    encoded_.Clear();
    Encode(id, body, encoded_, port.version());
    return encoded_.bytes();
  }

  // Hands over everything that arrives up to that time.
  void RunUntil(int64_t time_ns);

  int64_t now_ns() const { return now_ns_; }
  uint64_t messages_sent() const { return messages_sent_; }
  // What has been recorded, oldest first. The caller pops those that it has used.
  std::deque<OwnedRecord>& records() { return records_; }

 private:
  struct MessageInTransit {
    Port from;
    Delivery delivery;
    Buffer bytes;
  };

  bool IsVantage(const Node& node) const;
  // Makes a record, if the vantage sees that link at this time.
  void Capture(const Port& from, RecordKind kind, Delivery delivery = Delivery::kReliable,
               ByteView bytes = {});

  Random random_;
  Random capture_random_;  // Separate, so that the vantage never changes what happens.
  Vantage vantage_;
  int64_t now_ns_ = 0;
  std::multimap<int64_t, MessageInTransit> in_transit_;  // By the time of arrival.
  std::deque<OwnedRecord> records_;
  uint64_t next_record_ = 0;
  uint64_t messages_sent_ = 0;
  uint32_t next_link_ = 0;
  ByteWriter encoded_;
  Arena arena_;
};

}  // namespace wiretape::nebula
