// Facts about a node and all that it reaches.
#pragma once

#include <cstdint>

#include "core/schema/node.h"

namespace wiretape::schema {

struct Summary {
  // Equal for two nodes only if they read, write and show all bytes alike, in any two versions.
  uint64_t fingerprint = 0;
  bool holds_secrets = false;
};

// Follows every node that `root` reaches, through recursions too.
Summary Summarize(const Node& root);

}  // namespace wiretape::schema
