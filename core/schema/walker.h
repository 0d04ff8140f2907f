// The one Describe function of all layouts that come from a schema: it walks a message's nodes and
// slots together, for Reader, Writer and every Visitor.
#pragma once

#include <string>

#include "core/codec/entity_id.h"
#include "core/schema/node.h"
#include "core/value/value.h"
#include "core/visitors/show.h"
#include "core/wire/layout_of.h"

namespace wiretape::schema {

class NodeLayout;

// What Message::body points to.
struct Body {
  const Node* root = nullptr;
  const NodeLayout* layout = nullptr;
  Slot slot;
};

// The Layout of one message of a schema. Its struct is a Body.
class NodeLayout : public Layout {
 public:
  // What a walk needs beside the nodes.
  struct Options {
    EntityNames* entity_names = nullptr;  // Learns the ids that are text or UUIDs, if there is one.
    bool is_header = false;               // The bytes go on behind it.
  };

  // `root` is a spread record, under any wrappers, and outlives the layout.
  explicit NodeLayout(const Node& root) : NodeLayout(root, Options()) {}
  NodeLayout(const Node& root, Options options);

  const Options& options() const { return options_; }

 private:
  const Node& root_;
  Options options_;
};

// The value in a slot, as JSON has it. Its node must not depend on a field outside it.
Value Show(const Node& node, const Slot& slot);

// The same for a node within that scope, with each leaf as `show_leaf` has it.
Value Show(const Node& node, const Slot& slot, const Scope* scope, ShowLeaf show_leaf);

// The name that a leaf gives an entity or a node: its text, its hex, or its number in decimal.
std::string NameIn(const Node& leaf, const Slot& slot);

}  // namespace wiretape::schema
