#include "replayer/nebula/sessions.h"

#include <algorithm>

#include "replayer/nebula/node_state.h"

namespace wiretape::nebula {

const std::string* Sessions::KeyOf(const Endpoint& gateway) const {
  return FindIn(gateway_keys_, gateway.name);
}

std::string Sessions::KeyOrName(const Endpoint& gateway) const {
  const std::string* key = KeyOf(gateway);
  return key != nullptr ? *key : gateway.name;
}

void Sessions::Link(const Endpoint& gateway, const Hello& hello) {
  const std::string key = fmt::format("{}#{}", hello.id.value_or(""), hello.incarnation);
  gateway_keys_[gateway.name] = key;
  for (auto& [id, session] : sessions_) {
    if (session.gateway == key && session.orphan == kGatewayLost) session.orphan = kConnected;
  }
}

void Sessions::Unlink(const Endpoint& gateway) {
  const std::string key = KeyOrName(gateway);
  for (auto& [id, session] : sessions_) {
    if (session.gateway == key && session.orphan == kConnected) session.orphan = kGatewayLost;
  }
  gateway_keys_.erase(gateway.name);
}

bool Sessions::TakeOver(const Endpoint& gateway, const SpawnPlayer& spawn) {
  Session& session = sessions_[spawn.client_id];
  if (spawn.generation < session.generation) return false;
  session = {spawn.generation, KeyOrName(gateway)};
  return true;
}

bool Sessions::Release(const DespawnPlayer& despawn) {
  // It is kept even for an unknown player, whose transfer may still be on its way.
  Session& session = sessions_[despawn.client_id];
  if (despawn.generation < session.generation) return false;
  session.generation = despawn.generation;
  session.orphan = despawn.end_now ? kEnded : kReleased;
  return true;
}

bool Sessions::Adopt(const Transfer& transfer) {
  const bool has_session = transfer.session_generation != 0 || !transfer.session_gateway.empty();
  if (transfer.entity.owner_client_id == 0 || !has_session) return true;
  Session& session = sessions_[transfer.entity.owner_client_id];
  if (transfer.session_generation < session.generation) return false;

  uint8_t orphan = transfer.session_orphan;
  const auto is_that_gateway = [&](const auto& entry) {
    return entry.second == transfer.session_gateway;
  };
  // The sender lost that gateway, but this worker may still reach it.
  if (orphan == kGatewayLost && std::ranges::any_of(gateway_keys_, is_that_gateway))
    orphan = kConnected;
  // The gateway's news that the player has left can overtake the transfer, and must survive it.
  const bool already_heard =
      transfer.session_generation == session.generation &&
      (session.orphan == kEnded || (session.orphan == kReleased && orphan != kEnded));
  session = {transfer.session_generation, std::string(transfer.session_gateway),
             already_heard ? session.orphan : orphan};
  return true;
}

bool Sessions::Admits(const Endpoint& gateway, uint64_t client_id, bool may_learn) {
  const Session* session = FindIn(sessions_, client_id);
  if (session == nullptr) {
    if (may_learn) sessions_[client_id].gateway = KeyOrName(gateway);
    return true;
  }
  // Without its Hello, a gateway cannot be told from the one that a transfer named.
  if (KeyOf(gateway) == nullptr && session->gateway.contains('#')) return true;
  return session->gateway == KeyOrName(gateway);
}

Value Sessions::Report() const {
  Value report = Value::Array();
  for (const auto& [id, session] : sessions_) {
    report.Push(Value::Object({{"id", Value::Wide(id)},
                               {"generation", Value::Wide(session.generation)},
                               {"gateway", ToValue(session.gateway)},
                               {"orphan", session.orphan}}));
  }
  return report;
}

}  // namespace wiretape::nebula
