// AuthorityTransfer: one worker gives an entity to another.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/spawn.h"

namespace wiretape::nebula {

// Why a pawn has no player, in `session_orphan`: the client's link ended, the worker lost its link
// to the gateway, or the session was ended for good.
enum Orphan : uint8_t { kConnected, kReleased, kGatewayLost, kEnded };

// The sender becomes a ghost as it sends this, and nothing acknowledges it. The session fields are
// filled only for a player's entity.
struct Transfer {
  Spawn entity;  // As the receiver is to hold it: at the new epoch, and with the receiver as owner.
  uint32_t new_epoch = 0;   // The sender's epoch plus 1.
  ByteView pending_inputs;  // Input that the sender has not processed yet.
  ByteView handover_state;  // A blob for each behaviour, in the game's own format.
  // Those that hold a ghost, by their ids in Hello. The sender is always one.
  List<NullableString> ghost_workers;
  uint64_t session_generation = 0;   // As in SpawnPlayer.
  std::string_view session_gateway;  // The one that speaks for the player, as "<id>#<incarnation>".
  // The gateways that get an EntityRedirect, in the same form.
  List<NullableString> interest_gateways;
  bool crossing = false;  // The receiver keeps it for up to 30 ticks before handing it back.
  uint8_t session_orphan = kConnected;  // An Orphan.
  float session_reclaim_remaining = 0;  // The seconds left for an absent player to return.
  bool carries_extent = false;          // Whether the next three, the entity's box, are sent.
  uint8_t extent_source = 0;            // 0 none, 1 set by the game, 2 computed from colliders.
  Vec3 extent_center{};
  Vec3 extent_size{};
  uint8_t update_interval = 0;  // In ticks. 0 and 1 both mean every tick.
  uint8_t dormancy = 0;         // Bit 0: it is asleep. Bit 1: it wakes when it is watched.
  float sleep_when_unobserved = 0;
};

// `carries_extent` has no byte of its own: the section is there, and does not start with a marker.
struct ExtentSourceCoding {
  using Type = uint8_t;
  static constexpr std::string_view kSpelling = "u8";
  static constexpr uint8_t kNoExtent = 0xff;

  bool& carries_extent;
  bool knows_marker;

  uint8_t Read(ByteReader& in) const {
    const auto source = in.Read<uint8_t>();
    carries_extent = !knows_marker || source != kNoExtent;
    return carries_extent ? source : 0;
  }
  void Write(ByteWriter& out, uint8_t source) const {
    out.Write(carries_extent ? source : kNoExtent);
  }
};

// A vector of the extent, which is zero and ignored after the marker.
struct ExtentVectorCoding {
  using Type = Vec3;
  static constexpr std::string_view kSpelling = "3 x f32";

  bool carries_extent;

  Vec3 Read(ByteReader& in) const {
    if (carries_extent) return kVec3.Read(in);
    if (std::ranges::any_of(in.Take(sizeof(Vec3)), std::identity())) {
      in.NoteNonCanonical("there is a box but no extent");
    }
    return {};
  }
  void Write(ByteWriter& out, Vec3 vector) const {
    kVec3.Write(out, carries_extent ? vector : Vec3{});
  }
};

// Writers send 0 seconds for a player who is connected, whatever they hold.
struct ReclaimSecondsCoding {
  using Type = float;
  static constexpr std::string_view kSpelling = "f32, written as 0 if session_orphan is 0";

  bool orphaned;

  float Read(ByteReader& in) const {
    const auto bits = in.Read<uint32_t>();
    if (!orphaned && bits != 0) in.NoteNonCanonical("there are seconds but no orphan");
    return std::bit_cast<float>(bits);
  }
  void Write(ByteWriter& out, float seconds) const { out.Write(orphaned ? seconds : 0.0F); }
};

// A writer that needs this section only to reach a later one sends 1, meaning "every tick".
struct UpdateIntervalCoding {
  using Type = uint8_t;
  static constexpr std::string_view kSpelling = "u8, written as at least 1";

  uint8_t Read(ByteReader& in) const {
    const auto interval = in.Read<uint8_t>();
    if (interval == 0) in.NoteNonCanonical("writers send 1 in place of 0");
    return interval;
  }
  void Write(ByteWriter& out, uint8_t interval) const { out.Write(std::max<uint8_t>(interval, 1)); }
};

template <typename Io>
void Describe(Io& io, Transfer& m) {
  io.Object("entity", [&] { Describe(io, m.entity, SpawnForm::kEmbedded); });
  io.Field("new_epoch", kU32, m.new_epoch);
  io.Field("pending_inputs", kBlob, m.pending_inputs);
  io.Field("handover_state", kBlob, m.handover_state);
  io.Field("ghost_workers", ListOf{kU16, kNullableString}, m.ghost_workers);
  io.Field("session_generation", kU64, m.session_generation);
  io.Field("session_gateway", kString, m.session_gateway);
  io.Field("interest_gateways", ListOf{kU16, kNullableString}, m.interest_gateways);

  const auto section = [&](int since, auto describe) {
    if (io.Since(since)) io.Section(1, describe);
  };
  section(kWithCrossing, [&] {
    io.Field("crossing", kBool, m.crossing);
    return m.crossing;
  });
  section(kWithCrossing, [&] {
    io.Field("session_orphan", kU8, m.session_orphan);
    const bool orphaned = m.session_orphan != kConnected;
    io.Field("session_reclaim_remaining", ReclaimSecondsCoding{orphaned},
             m.session_reclaim_remaining);
    return orphaned;
  });
  section(kWithMaps, [&] {
    io.Field("extent_source", ExtentSourceCoding{m.carries_extent, io.Since(kWithDormancy)},
             m.extent_source);
    io.Derived("carries_extent", kBool, m.carries_extent);
    io.Field("extent_center", ExtentVectorCoding{m.carries_extent}, m.extent_center);
    io.Field("extent_size", ExtentVectorCoding{m.carries_extent}, m.extent_size);
    return m.carries_extent;
  });
  section(kWithDormancy, [&] {
    io.Field("update_interval", UpdateIntervalCoding(), m.update_interval);
    return m.update_interval > 1;
  });
  section(kWithDormancy, [&] {
    io.Field("dormancy", kU8, m.dormancy);
    io.Field("sleep_when_unobserved", kF32, m.sleep_when_unobserved);
    return m.dormancy != 0 || m.sleep_when_unobserved > 0;
  });
}

}  // namespace wiretape::nebula
