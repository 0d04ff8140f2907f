#include "core/java/codec.h"

#include <algorithm>
#include <array>
#include <deque>
#include <span>
#include <utility>

#include "core/base/embedded_file.h"
#include "core/java/meanings.h"
#include "core/java/packet_fields.h"
#include "core/java/players.h"
#include "core/minecraft/natives.h"
#include "core/minecraft/nbt.h"
#include "core/minecraft/traits.h"

namespace wiretape {
std::span<const EmbeddedFile> JavaLayouts();
}

namespace wiretape::java {
namespace {

constexpr int kReferenceVersion = 775;

// The first release had layouts for the entity packets of these.
constexpr std::array kFirstVersions = {47, 763, 769, 775};

// No other phase or direction has a packet with one of these names.
constexpr auto kKinds = std::to_array<std::pair<std::string_view, Kind>>({
    {"set_protocol", Kind::kHandshake},
    {"set_compression", Kind::kCompress},
    {"start_configuration", Kind::kReconfigure},
    {"configuration_acknowledged", Kind::kReconfigure},
    {"player_info", Kind::kPlayerInfo},
    {"player_remove", Kind::kPlayerRemove},
    {"bundle_delimiter", Kind::kBundleDelimiter},
    {"login", Kind::kLogin},
    {"respawn", Kind::kRespawn},
    {"spawn_entity", Kind::kSpawnEntity},
    {"spawn_entity_living", Kind::kSpawnLiving},
    {"named_entity_spawn", Kind::kSpawnPlayer},
    {"spawn_entity_painting", Kind::kSpawnOther},
    {"spawn_entity_experience_orb", Kind::kSpawnOther},
    {"spawn_entity_weather", Kind::kSpawnOther},
    {"entity_destroy", Kind::kRemove},
    {"entity_metadata", Kind::kMetadata},
    {"set_passengers", Kind::kPassengers},
    {"attach_entity", Kind::kAttach},
    {"entity_velocity", Kind::kVelocity},
    {"entity", Kind::kMove},
    {"rel_entity_move", Kind::kMove},
    {"entity_look", Kind::kMove},
    {"entity_move_look", Kind::kMove},
    {"entity_teleport", Kind::kTeleport},
    {"sync_entity_position", Kind::kSyncPosition},
    {"move_minecart", Kind::kMoveMinecart},
    {"entity_head_rotation", Kind::kTurnHead},
    {"entity_status", Kind::kAnimate},
    {"collect", Kind::kCollect},
});

Kind KindNamed(std::string_view name) {
  const auto row = std::ranges::find(kKinds, name, &std::pair<std::string_view, Kind>::first);
  return row != kKinds.end() ? row->second : Kind::kOther;
}

MessageMark MarkOfPacket(Kind kind) {
  if (IsSpawn(kind)) return MessageMark::kSpawn;
  switch (kind) {
    case Kind::kPlayerInfo:
      return MessageMark::kHello;
    case Kind::kLogin:
    case Kind::kRespawn:
      return MessageMark::kJoin;
    case Kind::kPassengers:
    case Kind::kAttach:
      return MessageMark::kAttach;
    case Kind::kRemove:
      return MessageMark::kRemove;
    default:
      return MessageMark::kNone;
  }
}

class JavaCodec : public schema::SchemaCodec {
 public:
  JavaCodec()
      : SchemaCodec({.name = kProtocol,
                     .roles = {minecraft::kServerRole, kClientRole},
                     .versions = VersionsIn(JavaLayouts(), "generated_versions.wire"),
                     .reference_version = kReferenceVersion,
                     .varint_header = true,
                     .signed_entity_ids = true,
                     .default_sender = minecraft::kServerRole,
                     .no_entity = minecraft::kNoEntity,
                     .title_fields = minecraft::kTitleFields,
                     .meanings = kMeanings},
                    {JavaLayouts(), "java.wire", minecraft::JavaAndBetaNatives()}) {}

  // Most player_info packets only update a latency, and no later packet depends on those.
  MessageMark MessageMarkOf(const Message& unit) const override {
    if (KindOf(unit.type) == Kind::kPlayerInfo && unit.decoded()) {
      const auto& info = std::get<PlayerInfoFields>(FieldsOf(unit));
      if (!info.AddsPlayers(schema::ViewOf(unit))) return MessageMark::kNone;
    }
    return Codec::MessageMarkOf(unit);
  }

  // A server sends the latencies on a timer that does not start at the player's join.
  bool IsKeepAliveByContent(const Message& unit) const override {
    if (KindOf(unit.type) != Kind::kPlayerInfo || !unit.decoded()) return false;
    return std::get<PlayerInfoFields>(FieldsOf(unit)).UpdatesOnlyLatency(schema::ViewOf(unit));
  }

  void ForEachPlayer(Context context, const Message& unit, PlayerVisitor visit) const override {
    ForEachPlayerIn(*this, context, unit, visit);
  }

 private:
  void Describe(Context context, schema::Binder& fields, MessageType& type) const override {
    const Kind kind = KindNamed(type.name);
    type.kind = static_cast<int>(kind);
    type.mark = MarkOfPacket(kind);
    type.is_peripheral = kind < Kind::kBundleDelimiter;
    type.has_late_layout =
        type.is_peripheral || std::ranges::count(kFirstVersions, context.version) == 0;
    type.holds_secrets = type.holds_secrets || kind == Kind::kHandshake;
    if (kind != Kind::kOther)
      type.handles = &handles_.emplace_back(BindPacket(kind, context.version, fields));
  }

  mutable std::deque<PacketFields> handles_;
};

}  // namespace

const schema::SchemaCodec& GetCodec() {
  static const JavaCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::java
