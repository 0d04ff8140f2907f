// The packets that the tests of Java's rules are told in. They are of version 769.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "conformance/minecraft/rule_tester.h"

namespace wiretape::java::lines {

using minecraft::AtSecond;
using minecraft::Lines;
using minecraft::Packet;
using minecraft::RuleTester;
using minecraft::With;

constexpr int kVersion = 769;

// Entity types.
constexpr int kItem = 68;
constexpr int kPig = 94;
constexpr int kZombie = 143;
constexpr int kPlayer = 147;

// The client's own player is entity 1.
inline std::string Login() { return Packet("login", "'entity_id':1"); }

// A `uuid` of 0 is none.
inline std::string Mob(int id, int type = 0, int uuid = 0) {
  return Packet("spawn_entity",
                fmt::format("'entity_id':{},'type':{},'object_uuid':'{:032x}'", id, type, uuid));
}

inline std::string Step(int id) {
  return Packet("rel_entity_move", fmt::format("'entity_id':{}", id));
}
inline std::string Delimiter() { return Packet("bundle_delimiter"); }
inline std::string KeepAlive() { return Packet("keep_alive"); }
inline std::string Gap() { return "'protocol':'java','event':'gap'"; }

// Adds a player to the client's list.
inline std::string Listed(int uuid) {
  return Packet("player_info", fmt::format("'action':1,'data':[{{'uuid':'{:032x}'}}]", uuid));
}

}  // namespace wiretape::java::lines
