#include "conformance/java/player_list.h"

#include "core/java/packet_fields.h"

namespace wiretape::java {

void PlayerList::OnPacket(const Message& message) {
  if (!message.decoded()) {
    if (KindOf(message.type) == Kind::kPlayerInfo) OnLoss();
    return;
  }
  if (const auto* info = std::get_if<PlayerInfoFields>(&FieldsOf(message))) {
    const schema::View packet = schema::ViewOf(message);
    const bool adds = info->AddsPlayers(packet);
    const bool removes = info->RemovesPlayers(packet);
    const schema::View players = packet[info->players];
    for (size_t i = 0; i < players.size(); ++i) {
      const std::string_view uuid = players[i][info->uuid].bytes();
      if (adds) Add(uuid);
      if (removes) uuids_.erase(std::string(uuid));
    }
  } else if (const auto* remove = std::get_if<PlayerRemoveFields>(&FieldsOf(message))) {
    const schema::View uuids = schema::ViewOf(message)[remove->uuids];
    for (size_t i = 0; i < uuids.size(); ++i) uuids_.erase(std::string(uuids[i].bytes()));
  }
}

void PlayerList::Add(std::string_view uuid) {
  if (uuids_.size() >= limit_ && !uuids_.contains(uuid)) {
    has_overflowed_ = true;
    OnLoss();
    return;
  }
  uuids_.emplace(uuid);
}

}  // namespace wiretape::java
