#include "core/beta/naming.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "core/beta/packet_fields.h"
#include "core/minecraft/naming.h"

namespace wiretape::beta {
namespace {

using minecraft::kPlayerKind;
using minecraft::Property;

constexpr auto kMobs = std::to_array<NamedNumber>({{50, "creeper"},
                                                   {51, "skeleton"},
                                                   {52, "spider"},
                                                   {53, "giant"},
                                                   {54, "zombie"},
                                                   {55, "slime"},
                                                   {56, "ghast"},
                                                   {57, "zombie_pigman"},
                                                   {90, "pig"},
                                                   {91, "sheep"},
                                                   {92, "cow"},
                                                   {93, "chicken"},
                                                   {94, "squid"},
                                                   {95, "wolf"}});

constexpr auto kObjects = std::to_array<NamedNumber>({{1, "boat"},
                                                      {10, "minecart"},
                                                      {11, "chest_minecart"},
                                                      {12, "furnace_minecart"},
                                                      {50, "tnt"},
                                                      {60, "arrow"},
                                                      {61, "snowball"},
                                                      {62, "egg"},
                                                      {63, "fireball"},
                                                      {70, "falling_sand"},
                                                      {71, "falling_gravel"},
                                                      {90, "fishing_bobber"}});

// Index 0 holds these on every entity.
constexpr auto kFlags = std::to_array<std::string_view>({"burning", "sneaking", "riding"});

struct IndexOfKind {
  std::string_view kind;
  int64_t index;
  std::string_view name;
};

constexpr auto kIndices = std::to_array<IndexOfKind>({
    {"creeper", 16, "fuse"},
    {"creeper", 17, "charged"},
    {"ghast", 16, "attacking"},
    {"pig", 16, "saddle"},
    {"sheep", 16, "wool"},
    {"slime", 16, "size"},
    {"wolf", 16, "wolf_flags"},
    {"wolf", 17, "owner"},
    {"wolf", 18, "health"},
});

std::string KindOfType(std::span<const NamedNumber> kinds, const Message& spawn) {
  const std::optional<schema::View> field =
      schema::ViewOf(spawn)[FieldsOf<EntityFields>(spawn)->type];
  const int64_t type = field ? field->integer() : 0;
  const auto row = std::ranges::find(kinds, type, &NamedNumber::number);
  return row != kinds.end() ? std::string(row->name) : fmt::format("type {}", type);
}

class BetaNaming final : public minecraft::EditionNaming {
 public:
  BetaNaming() : EditionNaming({.metadata = "metadata", .key = "index", .kind = "type"}) {}

  void Note(const Protocol& protocol, const Record& record, const Message& unit,
            Roster& roster) const override {
    const auto username = [&] {
      return protocol.codec.Inspect(record.context(), unit.bytes).fields["username"].text();
    };
    const auto spawn = [&](std::string_view kind, std::string name = "") {
      roster.Spawn(unit.entities[0], {.kind = std::string(kind), .name = std::move(name)});
    };
    switch (IdOf(unit)) {
      case Id::kLogin:
        if (record.context().from_client) {
          roster.NamePlayer(PlayerOn(*record.link), username());
        } else {
          roster.StartAfresh();
          spawn(kPlayerKind, roster.PlayerName(PlayerOn(*record.link)));
        }
        return;
      case Id::kSpawnPlayer:
        spawn(kPlayerKind, username());
        return;
      case Id::kSpawnMob:
        spawn(KindOfType(kMobs, unit));
        return;
      case Id::kSpawnObject:
        spawn(KindOfType(kObjects, unit));
        return;
      case Id::kSpawnItem:
        spawn("item");
        return;
      case Id::kSpawnPainting:
        spawn("painting");
        return;
      case Id::kDestroyEntity:
        EndAll(unit, roster);
        return;
      default:
        return;
    }
  }

 private:
  Property PropertyOf(int /*version*/, const Identity* entity,
                      const minecraft::Entry& entry) const override {
    if (entry.key == 0 && entry.value.kind() == Value::Kind::kInteger)
      return {"flags", minecraft::FlagsInWords(entry.value.integer() & 0xff, kFlags)};
    const auto row = std::ranges::find_if(kIndices, [&](const IndexOfKind& known) {
      return entity != nullptr && known.kind == entity->kind && known.index == entry.key;
    });
    return {row != kIndices.end() ? row->name : "", entry.value};
  }

  bool StatesKind(std::string_view packet) const override {
    return packet == "spawn_mob" || packet == "spawn_object";
  }
};

}  // namespace

const Naming& GetNaming() {
  static const BetaNaming kNaming;
  return kNaming;
}

}  // namespace wiretape::beta
