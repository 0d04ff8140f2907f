// The one Describe function of all layouts that come from a schema: it walks a message's nodes and
// slots together, for Reader, Writer and every Visitor.
#pragma once

#include "core/schema/node.h"
#include "core/value/value.h"
#include "core/wire/layout_of.h"

namespace wiretape::schema {

// What Message::body points to.
struct Body {
  const Node* root = nullptr;
  Slot slot;
};

// The Layout of one message of a schema. Its struct is a Body.
class NodeLayout : public Layout {
 public:
  // `root` is a spread record, under any marks, and outlives the layout.
  explicit NodeLayout(const Node& root);

 private:
  const Node& root_;
};

// The value in a slot, as JSON has it. Its node must not depend on a field outside it.
Value Show(const Node& node, const Slot& slot);

}  // namespace wiretape::schema
