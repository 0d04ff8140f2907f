#include "core/beta/codec.h"

#include "core/minecraft/flag_names.h"
#include "core/minecraft/shape.h"

namespace wiretape::beta {
namespace {

using minecraft::Fields;

enum Sender : uint8_t { kClient = 1, kServer = 2, kBoth = 3 };

struct Row {
  uint8_t id;
  std::string_view name;
  Sender sender;
  std::string_view fields;  // As core/minecraft/shape.h writes them.
};

// Every packet there is. The two heights of a player's position swap places between directions.
constexpr auto kRows = std::to_array<Row>({
    {0x00, "keep_alive", kBoth, ""},
    {0x01, "login", kClient, "protocol_version:i32, username:str16, seed:i64, dimension:i8"},
    {0x01, "login", kServer, "entity_id:id32, unused:str16, seed:i64, dimension:i8"},
    {0x02, "handshake", kClient, "username:str16"},
    {0x02, "handshake", kServer, "server_id:str16"},
    {0x03, "chat", kBoth, "text:str16"},
    {0x04, "time", kServer, "ticks:i64"},
    {0x05, "equipment", kServer, "entity_id:id32, slot:i16, item_id:i16, damage:i16"},
    {0x06, "spawn_position", kServer, "x:i32, y:i32, z:i32"},
    {0x07, "use_entity", kClient, "player_id:id32, target_id:id32, attack:bool"},
    {0x08, "health", kServer, "health:i16"},
    {0x09, "respawn", kBoth, "dimension:i8"},
    {0x0a, "player_ground", kBoth, "on_ground:bool"},
    {0x0b, "player_position", kClient, "x:f64, feet_y:f64, eye_y:f64, z:f64, on_ground:bool"},
    {0x0b, "player_position", kServer, "x:f64, eye_y:f64, feet_y:f64, z:f64, on_ground:bool"},
    {0x0c, "player_look", kBoth, "yaw:f32, pitch:f32, on_ground:bool"},
    {0x0d, "player_position_look", kClient,
     "x:f64, feet_y:f64, eye_y:f64, z:f64, yaw:f32, pitch:f32, on_ground:bool"},
    {0x0d, "player_position_look", kServer,
     "x:f64, eye_y:f64, feet_y:f64, z:f64, yaw:f32, pitch:f32, on_ground:bool"},
    {0x0e, "dig", kClient, "status:i8, x:i32, y:u8, z:i32, face:u8"},
    {0x0f, "place", kClient, "x:i32, y:u8, z:i32, face:u8, item:slot"},
    {0x10, "held_slot", kClient, "slot:i16"},
    {0x11, "use_bed", kServer, "entity_id:id32, kind:i8, x:i32, y:i8, z:i32"},
    {0x12, "animation", kBoth, "entity_id:id32, animation:i8"},
    {0x13, "player_action", kClient, "entity_id:id32, action:i8"},
    {0x14, "spawn_player", kServer,
     "entity_id:id32, username:str16, x:i32, y:i32, z:i32, yaw:i8, pitch:i8, held_item:i16"},
    {0x15, "spawn_item", kServer,
     "entity_id:id32, item_id:i16, count:i8, damage:i16, x:i32, y:i32, z:i32, vx:i8, vy:i8, vz:i8"},
    {0x16, "collect_item", kServer, "item_entity_id:id32, collector_id:id32"},
    {0x17, "spawn_object", kServer,
     "entity_id:id32, type:i8, x:i32, y:i32, z:i32, owner_id:i32, velocity:(i16, i16, i16) if "
     "owner_id>0"},
    {0x18, "spawn_mob", kServer,
     "entity_id:id32, type:i8, x:i32, y:i32, z:i32, yaw:i8, pitch:i8, metadata:meta"},
    {0x19, "spawn_painting", kServer,
     "entity_id:id32, title:str16, x:i32, y:i32, z:i32, direction:i32"},
    {0x1b, "player_input", kClient,
     "strafe:f32, forward:f32, pitch:f32, yaw:f32, jump:bool, sneak:bool"},
    {0x1c, "entity_velocity", kServer, "entity_id:id32, vx:i16, vy:i16, vz:i16"},
    {0x1d, "destroy_entity", kServer, "entity_id:id32"},
    {0x1e, "entity_noop", kServer, "entity_id:id32"},
    {0x1f, "entity_move", kServer, "entity_id:id32, dx:i8, dy:i8, dz:i8"},
    {0x20, "entity_look", kServer, "entity_id:id32, yaw:i8, pitch:i8"},
    {0x21, "entity_move_look", kServer, "entity_id:id32, dx:i8, dy:i8, dz:i8, yaw:i8, pitch:i8"},
    {0x22, "entity_teleport", kServer, "entity_id:id32, x:i32, y:i32, z:i32, yaw:i8, pitch:i8"},
    {0x26, "entity_status", kServer, "entity_id:id32, status:i8"},
    {0x27, "attach_entity", kServer, "entity_id:id32, vehicle_id:id32"},
    {0x28, "entity_metadata", kServer, "entity_id:id32, metadata:meta"},
    {0x32, "pre_chunk", kServer, "chunk_x:i32, chunk_z:i32, load:bool"},
    {0x33, "map_chunk", kServer,
     "x:i32, y:i16, z:i32, size_x1:u8, size_y1:u8, size_z1:u8, n:i32, data:bytes(n)"},
    {0x34, "multi_block_change", kServer,
     "chunk_x:i32, chunk_z:i32, n:i16, coords:bytes(2*n), types:bytes(n), metas:bytes(n)"},
    {0x35, "block_change", kServer, "x:i32, y:u8, z:i32, type:u8, meta:u8"},
    {0x36, "block_event", kServer, "x:i32, y:i16, z:i32, a:u8, b:u8"},
    {0x3c, "explosion", kServer, "x:f64, y:f64, z:f64, radius:f32, n:i32, offsets:bytes(3*n)"},
    {0x3d, "world_event", kServer, "effect:i32, x:i32, y:i8, z:i32, data:i32"},
    {0x46, "game_event", kServer, "reason:i8"},
    {0x47, "lightning", kServer, "entity_id:id32, kind:i8, x:i32, y:i32, z:i32"},
    {0x64, "open_window", kServer, "window_id:i8, type:i8, title:str8, slots:i8"},
    {0x65, "close_window", kBoth, "window_id:i8"},
    {0x66, "click_window", kClient,
     "window_id:i8, slot:i16, right_click:bool, action:i16, shift:bool, item:slot"},
    {0x67, "set_slot", kServer, "window_id:i8, slot:i16, item:slot"},
    {0x68, "window_items", kServer, "window_id:i8, n:i16, items:[slot; n]"},
    {0x69, "window_data", kServer, "window_id:i8, key:i16, value:i16"},
    {0x6a, "transaction", kBoth, "window_id:i8, action:i16, accepted:bool"},
    {0x82, "update_sign", kBoth,
     "x:i32, y:i16, z:i32, line1:str16, line2:str16, line3:str16, line4:str16"},
    {0x83, "item_data", kServer, "item_id:i16, map_id:i16, n:u8, data:bytes(n)"},
    {0xc8, "statistic", kServer, "stat_id:i32, amount:i8"},
    {0xff, "disconnect", kBoth, "reason:str16"},
});

constexpr auto kMetadataTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"byte", "i8"},
    {"short", "i16"},
    {"int", "i32"},
    {"float", "f32"},
    {"string", "str16"},
    {"item", "{id:i16, count:i8, damage:i16}"},
    {"block_pos", "(i32, i32, i32)"},
});

Value Label(const Fields& record) {
  constexpr auto kFlags = std::to_array<std::string_view>({"burning", "sneaking", "riding"});
  if (!record["index"] || record["index"].integer() != 0) return {};
  return minecraft::LabelValue("flags:" +
                               minecraft::FlagNames(record["value"].integer() & 0xff, kFlags));
}

class BetaCodec : public Codec {
 public:
  BetaCodec()
      : Codec({.name = kProtocol,
               .roles = {minecraft::kServerRole, kClientRole},
               .versions = {kOnlyVersion},
               .reference_version = kOnlyVersion,
               .signed_entity_ids = true,
               .default_sender = minecraft::kServerRole}) {
    grammar_.Define("slot", "{id:i16, count:i8 if id>=0, damage:i16 if id>=0} | ffff");
    grammar_.Define("meta", "[{type:packed_tag(metadata), value:case(metadata)} until 7f]");
    grammar_.TableNamed("metadata").if_unknown = "there is no metadata type 7";
    for (size_t tag = 0; const auto& [name, shape] : kMetadataTypes)
      grammar_.AddRow("metadata", tag++, name, shape);
    for (const Row& row : kRows) {
      const MessageType type{row.id, row.name, grammar_.LayoutOf(row.fields), row.id};
      if ((row.sender & kClient) != 0) from_client_.Add(type);
      if ((row.sender & kServer) != 0) from_server_.Add(type);
    }
  }

  const Catalog* CatalogFor(Context context) const override {
    return context.version != kOnlyVersion ? nullptr
           : context.from_client           ? &from_client_
                                           : &from_server_;
  }

 private:
  minecraft::Grammar grammar_{Label};
  Catalog from_client_;
  Catalog from_server_;
};

}  // namespace

const Codec& GetCodec() {
  static const BetaCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::beta
