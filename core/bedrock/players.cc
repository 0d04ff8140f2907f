#include "core/bedrock/players.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/minecraft/players.h"

namespace wiretape::bedrock {
namespace {

// People know a UUID by its usual text, in which each half is big-endian. On the wire it is not.
PlayerMention PlayerWith(const Value& uuid, const Value& name) {
  constexpr size_t kHalf = 8;
  PlayerMention player = minecraft::PlayerWith(uuid, name);
  Buffer bytes = FromHex(player.ids.front()).value_or(Buffer());
  if (bytes.size() != 2 * kHalf) return player;
  std::reverse(bytes.begin(), bytes.begin() + kHalf);
  std::reverse(bytes.begin() + kHalf, bytes.end());
  player.ids.push_back(ToHex(bytes));
  return player;
}

}  // namespace

// A client's own entity has no name in StartGame. The list of players gives it one, by its unique
// id.
void ForEachPlayerIn(const Codec& codec, Context context, const Message& packet,
                     PlayerVisitor visit) {
  const std::string_view name = packet.name();
  if (name != "StartGame" && name != "AddPlayer" && name != "PlayerList") return;
  const Value fields = codec.Inspect(context, packet.bytes).fields;
  if (name == "StartGame") {
    visit({.id_on_link = fields["unique_id"].text(), .entity = codec.AliasIn(packet)->id});
  } else if (name == "AddPlayer") {
    PlayerMention spawned = PlayerWith(fields["uuid"], fields["name"]);
    spawned.entity = codec.AliasIn(packet)->id;
    visit(spawned);
  } else {
    for (const Value& entry : fields["records"]["records"].items()) {
      PlayerMention listed = PlayerWith(entry["uuid"], entry["username"]);
      // Servers list made-up players under the ids 0 and -1, which no entity has.
      const std::string& unique_id = entry["entity_unique_id"].text();
      if (unique_id != "0" && unique_id != "-1") listed.id_on_link = unique_id;
      visit(listed);
    }
  }
}

}  // namespace wiretape::bedrock
