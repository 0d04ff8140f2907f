#include "core/bedrock/naming.h"

#include <string>

#include "core/base/text.h"
#include "core/bedrock/codec.h"
#include "core/bedrock/key_types.h"
#include "core/bedrock/names.h"
#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "core/minecraft/naming.h"

namespace wiretape::bedrock {
namespace {

using minecraft::kPlayerKind;
using minecraft::Property;

constexpr uint32_t kFlagsKey = 0;
constexpr uint32_t kNameKey = 4;
constexpr uint32_t kMoreFlagsKey = 92;

std::string_view WithoutVanillaNamespace(std::string_view actor_type) {
  using minecraft::kVanillaNamespace;
  if (actor_type.starts_with(kVanillaNamespace)) actor_type.remove_prefix(kVanillaNamespace.size());
  return actor_type;
}

void NoteNameTag(EntityId id, List<DataEntry> data, Roster& roster) {
  for (const DataEntry& entry : data) {
    if (entry.key != kNameKey || entry.type != DataEntry::kText) continue;
    // Servers put ranks and scores into a player's tag, so it serves only for want of the name.
    const Identity* known = roster.Find(id);
    if (known != nullptr && known->kind == kPlayerKind && !known->name.empty()) continue;
    roster.Rename(id, minecraft::WithoutFormatting(entry.text));
  }
}

void NoteSpawn(const auto& packet, std::string_view kind, std::string_view name, Roster& roster) {
  roster.Spawn(packet.runtime_id, {.kind = std::string(kind), .name = std::string(name)});
  roster.Tie({.id = packet.runtime_id, .alias = static_cast<EntityId>(packet.unique_id)});
  if constexpr (requires { packet.data; }) NoteNameTag(packet.runtime_id, packet.data, roster);
}

// The client's own entity has no name in StartGame. The list gives it one, before or after that.
void NoteListedPlayers(const Link& link, const Value& player_list, Roster& roster) {
  for (const Value& entry : player_list["records"]["records"].items()) {
    const std::string& unique_id = entry["entity_unique_id"].text();
    const std::string& name = entry["username"].text();
    const std::optional<int64_t> alias = ParseNumber<int64_t>(unique_id);
    // Servers list made-up players under the ids 0 and -1, which no entity has.
    if (!alias || alias == 0 || alias == -1) continue;
    roster.NamePlayer(PlayerOn(link, unique_id), name);
    minecraft::NameIfPlayer(*alias, name, roster);
  }
}

class BedrockNaming final : public minecraft::EditionNaming {
 public:
  BedrockNaming() : EditionNaming({.metadata = "data", .key = "key", .kind = "actor_type"}) {}

  IdSort SortOfId(const Message& unit, size_t index) const override {
    switch (IdInHeader(unit.header)) {
      case Id::kRemoveActor:
      case Id::kSetActorLink:
      case Id::kSetPassengerOfBlock:
        return IdSort::kAlias;
      case Id::kAddPlayer:
        return index == 0 ? IdSort::kOwn : IdSort::kAlias;
      case Id::kAddActor:
      case Id::kAddItemActor:
      case Id::kAddPainting:
      case Id::kStartGame:
        return index == 1 ? IdSort::kOwn : IdSort::kAlias;
      default:
        // The schema marks both sorts of id alike.
        return unit.type != nullptr && unit.type->is_peripheral ? IdSort::kEither : IdSort::kOwn;
    }
  }

  void Note(const Protocol& protocol, const Record& record, const Message& unit,
            Roster& roster) const override {
    switch (IdOf(unit)) {
      case Id::kStartGame: {
        const auto& start = unit.As<StartGame>();
        roster.StartAfresh();
        const std::string key = PlayerOn(*record.link, std::to_string(start.unique_id));
        NoteSpawn(start, kPlayerKind, roster.PlayerName(key), roster);
        return;
      }
      case Id::kAddPlayer:
        NoteSpawn(unit.As<AddPlayer>(), kPlayerKind, unit.As<AddPlayer>().name, roster);
        return;
      case Id::kAddActor: {
        const auto& actor = unit.As<AddActor>();
        NoteSpawn(actor, WithoutVanillaNamespace(actor.actor_type), "", roster);
        return;
      }
      case Id::kAddItemActor:
        NoteSpawn(unit.As<AddItemActor>(), "item", "", roster);
        return;
      case Id::kAddPainting:
        NoteSpawn(unit.As<AddPainting>(), "painting", "", roster);
        return;
      case Id::kSetActorData:
        NoteNameTag(unit.As<SetActorData>().runtime_id, unit.As<SetActorData>().data, roster);
        return;
      case Id::kRemoveActor:
        EndAll(unit, roster);
        return;
      default:
        if (unit.name() == "PlayerList")
          NoteListedPlayers(*record.link,
                            protocol.codec.Inspect(record.context(), unit.bytes).fields, roster);
        return;
    }
  }

 private:
  Property PropertyOf(int /*version*/, const Identity* /*entity*/,
                      const minecraft::Entry& entry) const override {
    const auto key = static_cast<uint32_t>(entry.key);
    const std::optional<DataEntry::Type> meant = TypeOfKey(key);
    Property property{KeyName(key), entry.value, meant && entry.type != kDataTypeNames[*meant],
                      key == kNameKey};
    // Only a 64-bit integer is spelt as a string of digits.
    const bool is_word = entry.value.is_string() && entry.value.style() == Value::Style::kNumber;
    const std::optional<int64_t> word = ParseNumber<int64_t>(entry.value.text());
    if (is_word && word && (key == kFlagsKey || key == kMoreFlagsKey))
      property.value = minecraft::FlagsInWords(*word, FlagNames(), key == kFlagsKey ? 0 : 64);
    return property;
  }

  bool StatesKind(std::string_view packet) const override { return packet == "AddActor"; }
};

}  // namespace

const Naming& GetNaming() {
  static const BedrockNaming kNaming;
  return kNaming;
}

}  // namespace wiretape::bedrock
