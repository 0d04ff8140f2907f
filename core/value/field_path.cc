#include "core/value/field_path.h"

#include <algorithm>

#include "core/base/text.h"

namespace wiretape {
namespace {

// `Node` is Value, const or not.
template <typename Node>
Node* Descend(Node* node, std::string_view path) {
  while (node != nullptr && !path.empty()) {
    if (path.front() == '.') path.remove_prefix(1);
    const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
    path.remove_prefix(step.size());
    if (!step.starts_with('[')) {
      node = node->Find(step);
      continue;
    }
    const std::optional<size_t> index = ParseNumber<size_t>(step.substr(1, step.find(']') - 1));
    const bool is_there = index && node->is_array() && *index < node->size();
    node = is_there ? &node->items()[*index] : nullptr;
  }
  return node;
}

}  // namespace

const Value* FindAtPath(const Value& root, std::string_view path) { return Descend(&root, path); }
Value* FindAtPath(Value& root, std::string_view path) { return Descend(&root, path); }

}  // namespace wiretape
