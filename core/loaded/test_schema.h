// Users' schemas in tests.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/loaded/codec.h"

namespace wiretape::loaded {

// Compiles the text as the file "game.wire".
Result<std::unique_ptr<LoadedCodec>> Compiled(std::string_view text);

// The same with "protocol game" in front, for a text that has no mistake. One ends the program.
std::unique_ptr<LoadedCodec> GameCodec(std::string_view text);

// Zones hold entities under epochs, and hand them over.
constexpr std::string_view kMeshSchema = R"(
roles client zone gateway
authority zone
message hello id 1 @hello { name: text(u8) @node }
message spawn id 2 from zone or gateway @spawn { id: u32 @entity, epoch: u64 @epoch, hp: u8 }
message move id 3 from zone or gateway { entries: [{ id: u32 @entity, epoch: u64 @epoch, x: i16 }; u8] }
message remove id 4 from zone or gateway @remove { id: u32 @entity, epoch: u64 @epoch }
message handover id 5 from zone @transfer { id: u32 @entity, epoch: u64 @epoch }
message ghost id 6 from zone { id: u32 @entity, epoch: u64 @epoch, owner: text(u8) @owner }
message attack id 7 from client { target: u32 @entity }
)";

}  // namespace wiretape::loaded
