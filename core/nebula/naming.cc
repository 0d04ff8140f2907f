#include "core/nebula/naming.h"

#include <string>
#include <utility>

#include "core/nebula/entity_epoch.h"
#include "core/protocol/game_values.h"
#include "core/value/field_path.h"

namespace wiretape::nebula {
namespace {

void NoteSpawn(const Protocol& protocol, const Spawn& spawn, Roster& roster) {
  Identity identity{.owner_client = spawn.owner_client_id};
  if (protocol.blobs != nullptr) identity.kind = protocol.blobs->NameOfKind(spawn.prefab_id);
  if (identity.kind.empty()) identity.kind = "prefab " + std::to_string(spawn.prefab_id);
  if (spawn.owner_client_id != 0)
    identity.owner = roster.PlayerName(std::to_string(spawn.owner_client_id));
  roster.Spawn(spawn.net_id, std::move(identity));
}

void NamePlayers(const Value& fields, std::string_view path, Roster& roster, Glosses& glosses) {
  for (const std::string_view field : {"client_id", "owner_client_id", "driver_client_id"}) {
    const std::string& client_id = fields[field].text();
    std::string name = client_id.empty() ? "" : roster.PlayerName(client_id);
    if (!name.empty())
      glosses.push_back({Gloss::Role::kRemark, MemberPath(path, field), std::move(name)});
  }
}

class NebulaNaming final : public Naming {
 public:
  bool HasIdsPerLink() const override { return false; }

  void Note(const Protocol& protocol, const Record& record, const Message& unit,
            Roster& roster) const override {
    const Id id = IdOf(unit);
    if (const Spawn* spawn = SpawnIn(unit)) {
      NoteSpawn(protocol, *spawn, roster);
    } else if (id == Id::kEntityDespawn) {
      // To a client it may mean only that the entity is out of sight.
      if (record.to().role != kClientRole) EndAll(unit, roster);
    } else if (id == Id::kHello) {
      const auto& hello = unit.As<Hello>();
      if (static_cast<Role>(hello.role) == Role::kClient)
        roster.NamePlayer(PlayerOn(*record.link), hello.id.value_or(""));
    } else if (id == Id::kWelcome) {
      // The client gave its name in the Hello on the same link.
      NameClient(unit.As<Welcome>().client_id, roster.PlayerName(PlayerOn(*record.link)), roster);
    } else if (id == Id::kSpawnPlayer) {
      const auto& join = unit.As<SpawnPlayer>();
      NameClient(join.client_id, join.name.value_or(""), roster);
    }
  }

  void Explain(const Explained& explained, Roster& roster, Glosses& glosses) const override {
    NamePlayers(explained.fields, "", roster, glosses);
    NamePlayers(explained.fields["entity"], "entity", roster, glosses);
  }

 private:
  static void NameClient(uint64_t client_id, std::string_view name, Roster& roster) {
    if (client_id != 0 && !name.empty()) roster.NamePlayer(std::to_string(client_id), name);
  }
};

}  // namespace

const Naming& GetNaming() {
  static const NebulaNaming kNaming;
  return kNaming;
}

}  // namespace wiretape::nebula
