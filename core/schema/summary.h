// Facts about a node and all that it reaches.
#pragma once

#include <cstdint>

#include "core/base/function_ref.h"
#include "core/schema/node.h"

namespace wiretape::schema {

struct Summary {
  // Equal for two nodes only if they read, write and show all bytes alike, in any two versions.
  uint64_t fingerprint = 0;
  bool holds_secrets = false;
};

// Follows every node that `root` reaches, through recursions too.
Summary Summarize(const Node& root);

// Visits each of those nodes once, but for the ones inside a node for which `visit` returns false.
void ForEachNode(const Node& root, FunctionRef<bool(const Node&)> visit);

}  // namespace wiretape::schema
