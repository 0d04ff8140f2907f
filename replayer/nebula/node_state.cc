#include "replayer/nebula/node_state.h"

#include "core/nebula/codec.h"
#include "core/value/spelling.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

// A capture that starts in mid-connection may not reveal the peer's role.
bool MayTravelOrUnknown(Id id, Role from, Role to) {
  return from == Role::kUnknown || to == Role::kUnknown || MayTravel(id, from, to);
}

}  // namespace

void NodeState::Receive(const Exchange& exchange, Decisions& decisions) {
  for (const Message& unit : exchange.message.units()) {
    if (unit.outcome == Outcome::kMalformed) break;
    if (!unit.decoded()) continue;
    const Arrival arrival(exchange, unit, decisions);
    if (!MayTravelOrUnknown(IdOf(unit), RoleNamed(exchange.peer.role), role_)) {
      arrival.Drop("it was sent in the wrong direction");
      continue;
    }
    if (IdOf(unit) == Id::kHello) {
      // A second Hello from a new process means a new link, even if no close was recorded.
      const uint32_t incarnation = unit.As<Hello>().incarnation;
      const uint32_t* known = FindIn(peer_incarnations_, exchange.peer.Label());
      if (known != nullptr && *known != incarnation) Disconnect(exchange.peer, decisions);
      peer_incarnations_[exchange.peer.Label()] = incarnation;
    }
    OnReceive(arrival);
  }
}

void NodeState::Send(const Exchange& exchange) {
  for (const Message& unit : exchange.message.units()) {
    if (!unit.decoded() || !MayTravelOrUnknown(IdOf(unit), role_, RoleNamed(exchange.peer.role)))
      continue;
    if (IdOf(unit) == Id::kHello) {
      const uint32_t incarnation = unit.As<Hello>().incarnation;
      const bool has_restarted = incarnation_ && *incarnation_ != incarnation;
      if (has_restarted) Forget();
      incarnation_ = incarnation;
    }
    OnSend(exchange.peer, unit, exchange.context.version);
  }
}

void NodeState::Disconnect(const Endpoint& peer, Decisions& decisions) {
  peer_incarnations_.erase(peer.Label());
  OnDisconnect(peer, decisions);
}

Value NodeState::ReportTies(EntityId id) const {
  return Value::Object({{"vehicle", ToValue(SnapshotOf(id).vehicle)}});
}

std::unique_ptr<AuthorityState> MakeState(const Endpoint& node) {
  switch (RoleNamed(node.role)) {
    case Role::kWorker:
      return MakeWorker(node);
    case Role::kGateway:
      return MakeGateway();
    case Role::kClient:
      return MakeClient();
    default:
      return nullptr;
  }
}

}  // namespace wiretape::nebula
