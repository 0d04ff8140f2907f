// Nebula's table of messages.
#pragma once

#include <cstdint>
#include <optional>

#include "core/codec/codec.h"
#include "core/nebula/protocol.h"

namespace wiretape::nebula {

// The one codec, which lasts as long as the program.
const Codec& GetCodec();

// Whether a real peer ever sends this message from one role to the other.
bool MayTravel(Id id, Role from, Role to);

// The version that introduced the message; nothing for an id that no version has.
std::optional<int> FirstVersionWith(Id id);

// Appends a message whose struct is `body`. The id must have that layout in that version.
template <typename Body>
void Encode(Id id, const Body& body, ByteWriter& out, int version = kReferenceVersion) {
  const auto header = static_cast<uint8_t>(id);
  const MessageType* type = GetCodec().CatalogFor({version})->Find(header);
  if (type == nullptr || type->layout == nullptr || *type->layout->body_type != typeid(Body)) {
    DieOfWrongBody(type, typeid(Body));
  }
  GetCodec().Encode({version}, {.header = header, .type = type, .body = &body}, out);
}

}  // namespace wiretape::nebula
