// A portal joins two scopes, and a link is one party's use of a portal. None of these messages has
// an entity's epoch, and no reader checks the range of an enum in them.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/nebula/codings.h"

namespace wiretape::nebula {

// "Near" is the side on which a player stands, and "far" the side that is seen through it.
struct Portal {
  uint64_t portal_id = 0;
  std::string_view id;  // Chosen by the game.
  uint64_t near_scope = 0;
  std::string_view near_container_id;
  Container near_container;
  Vec3d near_origin{};
  Quaternion near_rotation{};
  uint8_t far_kind = 0;  // 0 a fixed scope, 1 one that is made from `template_id` for each party.
  uint64_t far_scope = 0;
  Vec3d far_origin{};
  Quaternion far_rotation{};
  std::string_view template_id;
  uint8_t aperture_kind = 0;  // 0 a rectangle.
  float half_width = 0;
  float half_height = 0;
  float band_margin = 0;
  float band_depth = 0;
  float window_margin = 0;
  float window_depth = 0;
  uint8_t flags = 0;  // Bit 0: it can be looked through, but not crossed.
};

template <typename Io>
void Describe(Io& io, Portal& m) {
  io.Field("portal_id", kU64, m.portal_id);
  io.Field("id", kString, m.id);
  io.Field("near_scope", kU64, m.near_scope);
  io.Field("near_container_id", kString, m.near_container_id);
  io.Field("near_container", kContainer, m.near_container);
  io.Field("near_origin", kVec3d, m.near_origin);
  io.Field("near_rotation", kQuaternion, m.near_rotation);
  io.Field("far_kind", kU8, m.far_kind);
  io.Field("far_scope", kU64, m.far_scope);
  io.Field("far_origin", kVec3d, m.far_origin);
  io.Field("far_rotation", kQuaternion, m.far_rotation);
  io.Field("template_id", kString, m.template_id);
  io.Field("aperture_kind", kU8, m.aperture_kind);
  io.Field("half_width", kF32, m.half_width);
  io.Field("half_height", kF32, m.half_height);
  io.Field("band_margin", kF32, m.band_margin);
  io.Field("band_depth", kF32, m.band_depth);
  io.Field("window_margin", kF32, m.window_margin);
  io.Field("window_depth", kF32, m.window_depth);
  io.Field("flags", kU8, m.flags);
}

// A container on the far side of a link.
struct FarRow {
  std::string_view container_id;
  Container container;
};

template <typename Io>
void Describe(Io& io, FarRow& m) {
  io.Field("container_id", kString, m.container_id);
  io.Field("container", kContainer, m.container);
}

struct PortalLink {
  static constexpr uint8_t kMayLook = 1;  // A gateway sets these two in `flags` for each client.
  static constexpr uint8_t kIsMember = 2;

  uint64_t link_id = 0;
  uint64_t portal_id = 0;
  uint64_t party_hash = 0;  // An unkeyed hash of the party's name, which may be an identity.
  uint64_t far_scope = 0;
  std::string_view far_entry_id;
  Container far_entry;
  uint8_t state = 0;         // 0 closed, 1 preparing, 2 open, 3 closing.
  uint8_t wait = 0;          // What it waits for; 0 for nothing, and 4 for `wait_client`.
  uint64_t wait_client = 0;  // A member that is not ready.
  uint8_t progress = 0;      // From 0 to 255.
  uint32_t generation = 0;   // Counts its openings.
  uint8_t flags = 0;         // Also 4: anyone may look through it.
  List<uint64_t> members;    // Client ids. With the next, it must be empty for a client.
  List<uint64_t> observers;
  List<FarRow> far_rows;
};

template <typename Io>
void Describe(Io& io, PortalLink& m) {
  io.Field("link_id", kU64, m.link_id);
  io.Field("portal_id", kU64, m.portal_id);
  io.Field("party_hash", MarkAs<Mark::kPersonal>(kU64), m.party_hash);
  io.Field("far_scope", kU64, m.far_scope);
  io.Field("far_entry_id", kString, m.far_entry_id);
  io.Field("far_entry", kContainer, m.far_entry);
  io.Field("state", kU8, m.state);
  io.Field("wait", kU8, m.wait);
  io.Field("wait_client", kU64, m.wait_client);
  io.Field("progress", kU8, m.progress);
  io.Field("generation", kU32, m.generation);
  io.Field("flags", kU8, m.flags);
  io.Field("members", ListOf{kU16, kU64}, m.members);
  io.Field("observers", ListOf{kU16, kU64}, m.observers);
  io.Field("far_rows", ListOf{kU16, kStruct}, m.far_rows);
}

// What is new, changed or gone, from a worker through a gateway to clients.
template <typename Item>
struct Changes {
  List<Item> upserts;
  List<uint64_t> removes;  // Their ids.
};

using Portals = Changes<Portal>;
using PortalLinks = Changes<PortalLink>;

template <typename Io, typename Item>
void Describe(Io& io, Changes<Item>& m) {
  io.Field("upserts", ListOf{kU16, kStruct}, m.upserts);
  io.Field("removes", ListOf{kU16, kU64}, m.removes);
}

// A member of a link says that it has loaded the far side.
struct PortalWarm {
  uint64_t link_id = 0;
  uint32_t generation = 0;  // It counts only for this opening.
  uint64_t client_id = 0;   // A client sends 0, and its gateway fills it in.
};

template <typename Io>
void Describe(Io& io, PortalWarm& m) {
  io.Field("link_id", kU64, m.link_id);
  io.Field("generation", kU32, m.generation);
  io.Field("client_id", kU64, m.client_id);
}

// Tells another worker which containers a link makes neighbours, so that ghosts cross it.
struct PortalAdjacency {
  bool removed = false;
  uint64_t link_id = 0;
  uint32_t generation = 0;
  uint8_t state = 0;  // As in PortalLink.
  uint64_t far_scope = 0;
  Portal portal;
  Container near_container;
  List<Container> far_containers;
  List<Container> far_rows;
};

template <typename Io>
void Describe(Io& io, PortalAdjacency& m) {
  io.Field("removed", kBool, m.removed);
  io.Field("link_id", kU64, m.link_id);
  OnlyIf(io, !m.removed, "not removed", [&] {
    io.Field("generation", kU32, m.generation);
    io.Field("state", kU8, m.state);
    io.Field("far_scope", kU64, m.far_scope);
    io.Field("portal", kStruct, m.portal);
    io.Field("near_container", kContainer, m.near_container);
    io.Field("far_containers", ListOf{kU16, kContainer}, m.far_containers);
    io.Lenient(sizeof(uint16_t),
               [&] { io.Field("far_rows", ListOf{kU16, kContainer}, m.far_rows); });
  });
}

// A link as the next owner of its portal is to take it on.
struct HandoffLink {
  std::string_view party;  // The game's name for it, which may be a player's identity.
  uint32_t generation = 0;
  uint8_t state = 0;
  List<uint64_t> members;
  List<uint64_t> warm;  // The members that are ready.
  List<uint64_t> observers;
};

template <typename Io>
void Describe(Io& io, HandoffLink& m) {
  io.Field("party", kString, m.party);
  io.Field("generation", kU32, m.generation);
  io.Field("state", kU8, m.state);
  io.Field("members", ListOf{kU16, kU64}, m.members);
  io.Field("warm", ListOf{kU16, kU64}, m.warm);
  io.Field("observers", ListOf{kU16, kU64}, m.observers);
}

// A portal's links follow its near container to another worker.
struct PortalHandoff {
  uint64_t portal_id = 0;
  std::string_view near_container_id;
  List<HandoffLink> links;
};

template <typename Io>
void Describe(Io& io, PortalHandoff& m) {
  io.Field("portal_id", kU64, m.portal_id);
  io.Field("near_container_id", kString, m.near_container_id);
  io.Field("links", ListOf{kU16, kStruct}, m.links);
}

}  // namespace wiretape::nebula
