// The simulated network, and the tap that records it.
#pragma once

#include <deque>
#include <map>

#include "core/base/random.h"
#include "core/nebula/codec.h"
#include "simulator/simulator.h"

namespace wiretape::nebula {

struct Wire;

// One node's end of a connection.
struct Port {
  std::shared_ptr<Wire> wire;
  uint8_t side = 0;

  bool is_open() const;
};

class Node {
 public:
  Node(Role role, int number, std::string name)
      : endpoint{std::string(Name(role)), std::move(name)}, index(number) {}
  virtual ~Node() = default;

  virtual void Receive(Node& from, const Message& message) = 0;
  virtual void Tick() = 0;

  Endpoint endpoint;
  int index;  // Among the nodes of its role.
};

struct Wire {
  struct Direction {
    int64_t last_reliable_ns = 0;
    int64_t last_sequenced_ns = 0;
  };

  std::shared_ptr<Link> link;
  std::array<Node*, 2> nodes{};
  std::array<Direction, 2> directions;
  int64_t latency_ns = 0;
  bool open = true;
  bool recorded = false;
};

inline bool Port::is_open() const { return wire != nullptr && wire->open; }

class Network {
 public:
  Network(uint64_t seed, Vantage vantage)
      : random_(seed), capture_random_(~seed), vantage_(std::move(vantage)) {}

  // The dialer's port, then the listener's.
  std::array<Port, 2> Connect(Node& dialer, Node& listener, int64_t latency_ns);

  // What is still on its way is lost.
  void Close(const Port& port);

  // Each does nothing on a port that is not open.
  void SendBytes(const Port& port, ByteView bytes, Delivery delivery);
  void Send(const Port& port, Id id, const auto& body, Delivery delivery = Delivery::kReliable) {
    SendBytes(port, Encoded(id, body), delivery);
  }

  // It lasts until the next call.
  ByteView Encoded(Id id, const auto& body) {
    encoded_.Clear();
    Encode(id, body, encoded_);
    return encoded_.bytes();
  }

  // Hands over everything that arrives up to that time.
  void RunUntil(int64_t time_ns);

  int64_t now_ns() const { return now_ns_; }
  uint64_t messages_sent() const { return messages_sent_; }
  std::deque<OwnedRecord>& records() { return records_; }

 private:
  struct MessageInTransit {
    Port from;
    Delivery delivery;
    Buffer bytes;
  };

  bool IsVantage(const Node& node) const;
  void Capture(const Port& from, RecordKind kind, Delivery delivery = Delivery::kReliable,
               ByteView bytes = {});

  Random random_;
  Random capture_random_;
  Vantage vantage_;
  int64_t now_ns_ = 0;
  std::multimap<int64_t, MessageInTransit> in_transit_;
  std::deque<OwnedRecord> records_;
  uint64_t next_record_ = 0;
  uint64_t messages_sent_ = 0;
  uint32_t next_link_ = 0;
  ByteWriter encoded_;
  Arena arena_;
};

}  // namespace wiretape::nebula
