// The marks of a user's schema. docs/schemas.md says what follows from each.
#pragma once

#include <optional>

#include "core/codec/message.h"
#include "core/schema/mistake.h"
#include "core/schema/node_builder.h"

namespace wiretape::schema {

constexpr Word kKeepAliveMark = "keep_alive";

// Nothing unless the word after an "@" is one for a whole message.
std::optional<MessageMark> MessageMarkNamed(Word name);

// The node with a field's mark. One that is for a number or a text passes through lists, tuples and
// optionals to those.
Node* WithUsersMark(Node* node, Word mark, NodeBuilder& builder, FirstMistake& mistake);

}  // namespace wiretape::schema
