#include "core/java/naming.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/java/entity_kinds.h"
#include "core/java/packet_fields.h"
#include "core/java/plain_text.h"
#include "core/minecraft/naming.h"
#include "core/value/field_path.h"

namespace wiretape::java {
namespace {

using minecraft::Entry;
using minecraft::kPlayerKind;
using minecraft::Property;
using schema::View;

// Every entity has these two, though the tables of 1.8 do not say so of the second.
constexpr int64_t kFlagsIndex = 0;
constexpr int64_t kCustomNameIndex = 2;

constexpr auto kFlags = std::to_array<std::string_view>(
    {"burning", "crouching", "", "sprinting", "swimming", "invisible", "glowing", "gliding"});

// The update that brought swimming also made text components of the teams' and objectives' names.
constexpr int kWithSwimming = 393;
constexpr auto kEarlyFlags = std::to_array<std::string_view>(
    {"burning", "crouching", "", "sprinting", "using_item", "invisible", "glowing", "gliding"});

constexpr auto kPoses = std::to_array<std::string_view>(
    {"standing", "gliding", "sleeping", "swimming", "spin_attack", "crouching", "long_jump",
     "dying", "croaking", "tongue", "sitting", "roaring", "sniffing", "emerging", "digging",
     "sliding", "shooting", "inhaling"});

// The packets that have text components, and the names of those fields at any depth. The layouts
// give them only as strings or NBT.
constexpr auto kTextFields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"action_bar", "text"},
    {"add_resource_pack", "prompt_message"},
    {"advancements", "title description"},
    {"boss_bar", "title"},
    {"chat", "message"},
    {"combat_event", "message"},
    {"death_combat_event", "message"},
    {"disconnect", "reason"},
    {"kick_disconnect", "reason"},
    {"map", "display_name"},
    {"open_window", "window_title"},
    {"player_chat",
     "signed_chat_content unsigned_chat_content formatted_message sender_name network_name "
     "network_target_name"},
    {"player_info", "display_name"},
    {"playerlist_header", "header footer"},
    {"profileless_chat", "message name target"},
    {"scoreboard_objective", "display_text"},
    {"scoreboard_score", "display_name"},
    {"server_data", "motd"},
    {"set_title_subtitle", "text"},
    {"set_title_text", "text"},
    {"system_chat", "content"},
    {"tab_complete", "tooltip"},
    {"teams", "name prefix suffix"},
    {"title", "text"},
    {"update_sign", "text1 text2 text3 text4"},
});

// The packets that spawn only one kind of entity, and so do not state it.
constexpr auto kKindsOfPackets = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"named_entity_spawn", kPlayerKind},
    {"spawn_entity_experience_orb", "experience_orb"},
    {"spawn_entity_painting", "painting"},
    {"spawn_entity_weather", "lightning_bolt"},
});

std::string WordsOfComponent(const Value& component) {
  return minecraft::WithoutFormatting(PlainText(component));
}

// The fields of the packet that are text components.
std::vector<std::string_view> TextFieldsOf(Context context, std::string_view packet) {
  const bool is_still_plain =
      context.version < kWithSwimming && (packet == "teams" || packet == "scoreboard_objective");
  const auto row =
      std::ranges::find(kTextFields, packet, &std::pair<std::string_view, std::string_view>::first);
  if (row == kTextFields.end() || context.from_client || is_still_plain) return {};
  return Split(row->second, ' ');
}

void AddTexts(const Value& value, const std::string& path,
              const std::vector<std::string_view>& names, Glosses& glosses) {
  for (size_t i = 0; i < value.size(); ++i) {
    const Value& item = value.items()[i];
    const bool is_text = value.is_object() && std::ranges::count(names, value.keys()[i]) > 0;
    if (!is_text && item.size() == 0) continue;
    std::string inner = value.is_object() ? MemberPath(path, value.keys()[i]) : ItemPath(path, i);
    if (!is_text) {
      AddTexts(item, inner, names, glosses);
    } else if (std::string words = WordsOfComponent(item); !words.empty()) {
      glosses.push_back({Gloss::Role::kText, std::move(inner), std::move(words)});
    }
  }
}

// Before 759, mobs and objects have a packet each, and in early versions a numbering each.
Identity EarlyIdentity(int version, bool is_living, int64_t type) {
  const EntityKinds& kinds = EntityKinds::Of(version);
  const schema::Node* types = GetCodec().TypeNamed(version, is_living ? "MobType" : "ObjectType");
  if (types == nullptr) types = GetCodec().TypeNamed(version, "MobType");
  return {.kind = std::string(types != nullptr ? types->names->NameOf(type) : ""),
          .traits = is_living ? &kinds.living() : &kinds.entity()};
}

Identity IdentityOfType(int version, const Message& spawn, int64_t type) {
  const EntityKinds& kinds = EntityKinds::Of(version);
  Identity identity;
  if (!kinds.has_types()) {
    identity = EarlyIdentity(version, KindOf(spawn.type) == Kind::kSpawnLiving, type);
  } else if (const EntityKind* kind = kinds.OfType(type)) {
    identity = {.kind = std::string(kind->name), .traits = kind};
  }
  if (identity.kind.empty()) identity.kind = fmt::format("type {}", type);
  return identity;
}

Identity IdentityOfPacket(int version, const Message& spawn) {
  const auto row = std::ranges::find(kKindsOfPackets, spawn.name(),
                                     &std::pair<std::string_view, std::string_view>::first);
  if (row == kKindsOfPackets.end()) return {};
  const EntityKinds& kinds = EntityKinds::Of(version);
  return {.kind = std::string(row->second),
          .traits = row->second == kPlayerKind ? &kinds.player() : &kinds.entity()};
}

void NoteCustomName(EntityId id, const MetadataFields& metadata, View packet, Roster& roster) {
  metadata.ForEach(packet, [&](const minecraft::MetadataEntry& entry) {
    const bool is_text = entry.type == "string" || entry.type == "optional_component";
    if (entry.index != kCustomNameIndex || !is_text) return;
    // A client shows a player's own name, whatever this says.
    const Identity* known = roster.Find(id);
    if (known != nullptr && known->kind == kPlayerKind) return;
    const Value name = entry.value.Show();
    roster.Rename(id, entry.type == "string" ? minecraft::WithoutFormatting(name.text())
                                             : WordsOfComponent(name));
  });
}

void NoteSpawn(int version, const Message& unit, const SpawnFields& spawn, Roster& roster) {
  const View packet = schema::ViewOf(unit);
  const std::optional<View> type = packet[spawn.type];
  const bool states_kind = type && KindOf(unit.type) != Kind::kSpawnOther;
  Identity identity = states_kind ? IdentityOfType(version, unit, type->integer())
                                  : IdentityOfPacket(version, unit);
  const EntityId id = packet[spawn.entity].integer();
  const std::optional<View> uuid = packet[spawn.uuid];
  if (uuid && identity.kind == kPlayerKind) {
    const std::string hex = ToHex(AsBytes(uuid->bytes()));
    identity.name = roster.PlayerName(hex);
    roster.Tie({.id = id, .alias = Hash(AsBytes(hex))});
  }
  roster.Spawn(id, std::move(identity));
  if (spawn.metadata) NoteCustomName(id, *spawn.metadata, packet, roster);
}

// These packets are few, and their layouts many, so their fields are looked up by name.
void NoteListedPlayers(const Value& player_info, Roster& roster) {
  for (const Value& entry : player_info["data"].items()) {
    const Value& profile = entry["player"].is_object() ? entry["player"] : entry;
    const std::string& uuid = entry["uuid"].text();
    roster.NamePlayer(uuid, profile["name"].text());
    // Some servers list a player only after the spawn.
    minecraft::NameIfPlayer(Hash(AsBytes(uuid)), profile["name"].text(), roster);
  }
}

// Says who the UUIDs are, in the packets that have no name beside them.
void NameUuids(const Explained& packet, Roster& roster, Glosses& glosses) {
  const auto name = [&](std::string path, const Value& uuid) {
    std::string known = roster.PlayerName(uuid.text());
    if (!known.empty())
      glosses.push_back({Gloss::Role::kRemark, std::move(path), std::move(known)});
  };
  if (packet.message == "player_chat") {
    name("sender_uuid", packet.fields["sender_uuid"]);
  } else if (packet.message == "player_remove") {
    const std::span<const Value> uuids = packet.fields["players"].items();
    for (size_t i = 0; i < uuids.size(); ++i) name(ItemPath("players", i), uuids[i]);
  } else if (packet.message == "player_info") {
    const std::span<const Value> entries = packet.fields["data"].items();
    for (size_t i = 0; i < entries.size(); ++i) {
      if (entries[i]["name"].is_null() && entries[i]["player"].is_null())
        name(ItemPath("data", i) + ".uuid", entries[i]["uuid"]);
    }
  }
}

class JavaNaming final : public minecraft::EditionNaming {
 public:
  JavaNaming() : EditionNaming({.metadata = "metadata", .key = "index", .kind = "type"}) {}

  void Note(const Protocol& protocol, const Record& record, const Message& unit,
            Roster& roster) const override {
    const int version = record.link->layout_version();
    const auto fields = [&] { return protocol.codec.Inspect(record.context(), unit.bytes).fields; };
    const Kind kind = KindOf(unit.type);
    if (kind == Kind::kMetadata) {
      const auto& update = std::get<UpdateFields>(FieldsOf(unit));
      const View packet = schema::ViewOf(unit);
      NoteCustomName(packet[update.entity].integer(), std::get<MetadataFields>(update.change),
                     packet, roster);
    } else if (IsSpawn(kind)) {
      NoteSpawn(version, unit, std::get<SpawnFields>(FieldsOf(unit)), roster);
    } else if (kind == Kind::kRemove) {
      EndAll(unit, roster);
    } else if (kind == Kind::kLogin) {
      roster.StartAfresh();
      const View packet = schema::ViewOf(unit);
      roster.Spawn(packet[std::get<LoginFields>(FieldsOf(unit)).entity].integer(),
                   {.kind = std::string(kPlayerKind),
                    .name = roster.PlayerName(PlayerOn(*record.link)),
                    .traits = &EntityKinds::Of(version).player()});
    } else if (kind == Kind::kPlayerInfo) {
      const bool adds_players = protocol.codec.MessageMarkOf(unit) == MessageMark::kHello;
      if (adds_players) NoteListedPlayers(fields(), roster);
    } else if (record.phase == Phase::kLogin) {
      if (unit.name() == "login_start" || unit.name() == "success")
        roster.NamePlayer(PlayerOn(*record.link), fields()["username"].text());
    }
  }

  void Explain(const Explained& explained, Roster& roster, Glosses& glosses) const override {
    EditionNaming::Explain(explained, roster, glosses);
    NameUuids(explained, roster, glosses);
    const std::vector<std::string_view> texts = TextFieldsOf(explained.context, explained.message);
    if (!texts.empty()) AddTexts(explained.fields, "", texts, glosses);
  }

  bool HasPropertiesOrTexts(Context context, const Message& unit) const override {
    return !TextFieldsOf(context, unit.name()).empty() ||
           EditionNaming::HasPropertiesOrTexts(context, unit);
  }

 private:
  Property PropertyOf(int version, const Identity* entity, const Entry& entry) const override {
    const bool has_kind = entity != nullptr && entity->traits != nullptr;
    const EntityKind& kind = has_kind ? *static_cast<const EntityKind*>(entity->traits)
                                      : EntityKinds::Of(version).entity();
    MetadataIndex known = entry.key >= 0 ? kind.At(entry.key) : MetadataIndex();
    if (entry.key == kCustomNameIndex && known.name.empty()) known = {"custom_name", "string"};
    const std::string_view type = entry.type.empty() ? known.type : entry.type;
    Property property{known.name, entry.value, type != known.type, known.name == "custom_name"};
    const int64_t number = entry.value.integer();
    if (entry.key == kFlagsIndex && type == "byte") {
      property = {"flags", minecraft::FlagsInWords(
                               number & 0xff, version >= kWithSwimming ? kFlags : kEarlyFlags)};
    } else if (type == "pose" && number >= 0 && number < std::ssize(kPoses)) {
      property.value = Value(std::string(kPoses[number]), Value::Style::kNumber);
    } else if (type.ends_with("component") && !entry.value.is_null()) {
      property.value = WordsOfComponent(entry.value);
    }
    return property;
  }

  bool StatesKind(std::string_view packet) const override {
    return packet == "spawn_entity" || packet == "spawn_entity_living";
  }
};

}  // namespace

const Naming& GetNaming() {
  static const JavaNaming kNaming;
  return kNaming;
}

}  // namespace wiretape::java
