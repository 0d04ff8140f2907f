#include "core/java/players.h"

#include <string_view>

#include "core/minecraft/players.h"

namespace wiretape::java {

void ForEachPlayerIn(const Codec& codec, Context context, const Message& packet,
                     PlayerVisitor visit) {
  const std::string_view name = packet.name();
  const bool is_about_client = name == "login_start" || name == "success" || name == "login";
  const bool is_spawn = name == "named_entity_spawn" || name == "spawn_entity";
  if (!is_about_client && !is_spawn && name != "player_info") return;

  // These packets are few, and their layouts many, so their fields are looked up by name.
  const Value fields = codec.Inspect(context, packet.bytes).fields;
  if (is_about_client) {
    PlayerMention client = minecraft::PlayerWith(fields["uuid"], fields["username"]);
    client.id_on_link = PlayerMention::kClient;
    client.entity = packet.subject();
    visit(client);
  } else if (is_spawn) {
    const Value& uuid = fields[name == "spawn_entity" ? "object_uuid" : "player_uuid"];
    PlayerMention spawned = minecraft::PlayerWith(uuid, /*name=*/{});
    spawned.entity = packet.subject();
    visit(spawned);
  } else {
    for (const Value& entry : fields["data"].items()) {
      const Value& profile = entry["player"].is_object() ? entry["player"] : entry;
      visit(minecraft::PlayerWith(entry["uuid"], profile["name"]));
    }
  }
}

}  // namespace wiretape::java
