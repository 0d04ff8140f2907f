// A small protocol for tests of the code that knows no protocol. It has only a codec.
//
// A message is one byte of id and then its fields. Integers are little-endian, and text follows one
// byte of length. Its roles are "server" and "client", and its only version is 1.
//
//   1 Login   user: text, password: text (secret)
//   2 Spawn   id: u32 (entity), name: text
//   3 Move    id: u32 (entity), x: i16, target: u32 (related entity)
//   4 Remove  id: u32 (entity)
#pragma once

#include "core/protocol/protocol_list.h"

namespace wiretape::toy {

const Codec& GetCodec();

// A list of "toy" alone.
const ProtocolList& Protocols();

}  // namespace wiretape::toy
