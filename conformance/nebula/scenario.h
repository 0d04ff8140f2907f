// A small language for Nebula traffic in tests. Each function makes one line of docs/json-lines.md.
//
//   CheckLines({Spawn(kW1, kGateway, 3), State(kW2, kGateway, 3).Of(kCrew).At(12)});
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "conformance/check/checker.h"
#include "core/value/value.h"

namespace wiretape::scenario {

using Node = std::string_view;
using Fields = std::initializer_list<std::pair<std::string_view, Value>>;

constexpr Node kW1 = "worker:1";
constexpr Node kW2 = "worker:2";
constexpr Node kW3 = "worker:3";
constexpr Node kGateway = "gateway:g";
constexpr Node kClient = "client:c";

// Two entities that worker 1 made. A message is about the ship unless it says otherwise.
constexpr EntityId kShip = (EntityId{1} << 48) + 7;
constexpr EntityId kCrew = (EntityId{1} << 48) + 8;

// Client ids.
constexpr int kMe = 501;
constexpr int kOther = 502;

// Each method returns a changed copy.
struct Line {
  // Sets a key of the line itself.
  Line Set(std::string_view key, Value value) const;
  // Sets a field of the entity: in a transfer's spawn body, a state batch's entry, or else the
  // message.
  Line With(std::string_view field, Value value) const;
  // Sets a field at the top of the message.
  Line WithOuter(std::string_view field, Value value) const;

  Line Of(EntityId entity) const { return With("net_id", entity); }
  Line Inside(EntityId carrier) const;
  Line AsMyPawn() const { return With("owner_client_id", kMe).With("owner_identity", "ab"); }
  Line Sequenced() const { return Set("delivery", "sequenced"); }
  Line CapturedAt(Node node) const { return Set("captured_at", node); }
  // The time of this line and of those after it.
  Line At(double seconds) const;

  Value json;
};

using Lines = std::vector<Line>;

Line Send(Node from, Node to, std::string_view message, Fields fields = {});
Line Event(Node from, Node to, std::string_view kind);
Line Bytes(std::string_view hex);  // From worker 1 to the gateway.

Line Hello(Node from, Node to, int incarnation = 1);
Line Welcome(int client_id = kMe);
Line PlayerLeft(Node worker);  // kMe, at generation 4.

// Each is the ghost form of the message if it goes to a worker, and otherwise the entity form.
Line Spawn(Node from, Node to, uint32_t epoch);
Line Despawn(Node from, Node to, uint32_t epoch);
Line Vars(Node from, Node to, uint32_t epoch);
Line Sync(Node from, Node to, uint32_t epoch);
Line State(Node from, Node to, uint32_t epoch, int tick = 1);  // Sequenced, with one entry.

Line Transfer(Node from, Node to, uint32_t new_epoch);
Line InBatch(const Line& line);  // From the gateway to the client.

// In hex: the state of behaviour 4 in one chunk, and that behaviour's custom audience of one
// client.
enum Audience : uint8_t { kForOwner = 1, kForWorkers = 2, kForMembers = 3, kFarewell = 7 };
std::string Chunk(Audience audience);
std::string Members(uint64_t client_id);

// Runs the common rules and Nebula's. A line that cannot be read fails the test.
CheckResult CheckLines(const Lines& lines);

// Each finding as "RULE RECORD,RECORD".
std::vector<std::string> FindingsOf(const CheckResult& result);

}  // namespace wiretape::scenario
