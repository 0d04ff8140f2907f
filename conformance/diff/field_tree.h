// What each message and field means to a comparison, worked out once for each path.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "conformance/diff/path_pattern.h"
#include "core/codec/codec.h"

namespace wiretape::diff {

// A message, or a field of one. A list and its items share a node.
struct FieldNode {
  struct Child {
    std::string_view name;  // Where the layout keeps it, so that its address can be compared.
    FieldNode* node;
  };

  // The node of a list's item, which is this one unless a pattern names the item.
  FieldNode& ItemAt(std::string_view key) {
    const auto named = named_items.find(key);
    if (named == named_items.end()) return *this;
    named->second->is_met = true;
    return *named->second;
  }

  std::vector<PathStep> path;
  uint64_t name_hash = 0;
  uint64_t axis_hash =
      0;  // Of a place, which has that in every message whatever it is called there.
  const Codec* codec = nullptr;
  Meaning meaning = Meaning::kPlain;
  bool is_ignored = false;
  bool is_met = true;         // That of a named item is made before any message has had the item.
  std::string_view item_key;  // Of a keyed list, the name of its items' key.

  // The nodes that stand in for this one, for the items that some pattern names by their key.
  std::map<std::string, FieldNode*, std::less<>> named_items;

  std::vector<Child> children;
  size_t likely_child = 0;  // Fields come in the same order each time.
};

// It grows as messages are met. Nodes last as long as the tree, whose size is bounded.
class FieldTree {
 public:
  // `ignored` are the user's patterns.
  FieldTree(std::vector<PathPattern> ignored, bool has_tolerance);

  // The names must outlive the tree, as those in layouts do.
  FieldNode& Message(const Codec* codec, std::string_view name);
  FieldNode& Child(FieldNode& parent, std::string_view name) {
    const size_t likely = parent.likely_child;
    if (likely >= parent.children.size() || !IsSameView(parent.children[likely].name, name))
      return FindChild(parent, name);
    parent.likely_child = likely + 1 < parent.children.size() ? likely + 1 : 0;
    return *parent.children[likely].node;
  }

  // The same, for a name that may not last.
  FieldNode& ChildNamedBy(FieldNode& parent, const std::string& name);

  // Whether the user ignores "link.version", which stands for the version that a link speaks.
  bool IgnoresVersions();

  // Whether any message or field so far has matched it.
  bool HasMet(const PathPattern& pattern) const;

 private:
  struct Row {
    PathPattern pattern;
    const MeaningRow* row;
  };

  // What is known of one protocol.
  struct Root {
    std::vector<Row> rows;
    FieldNode messages;
    FieldNode deep_fields;  // The parent of all fields that lie too deep for nodes of their own.
  };

  static bool IsSameView(std::string_view one, std::string_view other) {
    return one.data() == other.data() && one.size() == other.size();
  }

  Root& RootOf(const Codec* codec);
  FieldNode& FindChild(FieldNode& parent, std::string_view name);
  FieldNode& AddNode(const Codec* codec, std::vector<PathStep> path);
  void AddNamedItems(FieldNode& list);

  std::vector<PathPattern> ignored_;
  bool has_tolerance_;
  std::map<const Codec*, Root> roots_;
  std::deque<FieldNode> nodes_;
  std::set<std::string> kept_names_;
};

}  // namespace wiretape::diff
