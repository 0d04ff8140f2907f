#include "conformance/diff/field_tree.h"

#include <algorithm>

#include "core/base/hash.h"

namespace wiretape::diff {
namespace {

// Layouts such as NBT's are recursive, and so have endless paths. Beyond these limits a field is
// still compared, but patterns see only the end of its path.
constexpr size_t kLongestPath = 16;
constexpr size_t kMaxNodes = 20'000;

}  // namespace

FieldTree::FieldTree(std::vector<PathPattern> ignored, bool has_tolerance)
    : ignored_(std::move(ignored)), has_tolerance_(has_tolerance) {}

FieldTree::Root& FieldTree::RootOf(const Codec* codec) {
  const auto [entry, is_new] = roots_.try_emplace(codec);
  Root& root = entry->second;
  if (!is_new) return root;
  root.messages.codec = codec;
  root.deep_fields.codec = codec;
  root.deep_fields.path = {{"..."}};
  if (codec == nullptr) return root;
  for (const MeaningRow& row : codec->traits().meanings)
    root.rows.push_back({PathPattern::Parse(row.pattern).value(), &row});
  return root;
}

FieldNode& FieldTree::Message(const Codec* codec, std::string_view name) {
  return FindChild(RootOf(codec).messages, name);
}

FieldNode& FieldTree::ChildNamedBy(FieldNode& parent, const std::string& name) {
  return FindChild(parent, *kept_names_.insert(name).first);
}

FieldNode& FieldTree::FindChild(FieldNode& parent, std::string_view name) {
  const auto found = std::ranges::find(parent.children, name, &FieldNode::Child::name);
  if (found != parent.children.end()) {
    // Another version's layout has the name at another address.
    found->name = name;
    parent.likely_child = (found - parent.children.begin() + 1) % parent.children.size();
    return *found->node;
  }

  FieldNode& deep_fields = RootOf(parent.codec).deep_fields;
  const bool is_too_deep = parent.path.size() >= kLongestPath || nodes_.size() >= kMaxNodes;
  if (is_too_deep && !parent.path.empty() && &parent != &deep_fields)
    return FindChild(deep_fields, name);

  std::vector<PathStep> path = parent.path;
  path.push_back({std::string(name)});
  FieldNode& child = AddNode(parent.codec, std::move(path));
  AddNamedItems(child);
  parent.children.push_back({name, &child});
  return child;
}

FieldNode& FieldTree::AddNode(const Codec* codec, std::vector<PathStep> path) {
  FieldNode& node = nodes_.emplace_back();
  node.path = std::move(path);
  node.name_hash = Hash(AsBytes(node.path.back().name));
  node.codec = codec;

  // A message and a field may have one name, as "ping" does in Java.
  const bool is_message = node.path.size() == 1;
  for (const auto& [pattern, row] : RootOf(codec).rows) {
    if ((row->meaning == Meaning::kKeepAlive) != is_message || !pattern.Matches(node.path))
      continue;
    node.meaning = row->meaning;
    // A quantity that places something can do so only while it must be exact.
    if (row->meaning == Meaning::kQuantity && !row->key.empty() && !has_tolerance_)
      node.meaning = Meaning::kPlace;
    if (row->meaning == Meaning::kKeyedList) node.item_key = row->key;
    if (node.meaning == Meaning::kPlace) node.axis_hash = Hash(AsBytes(row->key));
    break;
  }
  node.is_ignored = node.meaning == Meaning::kKeepAlive || node.meaning == Meaning::kIncidental;
  for (const PathPattern& pattern : ignored_) {
    if (pattern.Matches(node.path)) node.is_ignored = true;
  }
  return node;
}

void FieldTree::AddNamedItems(FieldNode& list) {
  const auto add_keys_of = [&](const PathPattern& pattern) {
    for (const std::string& key : pattern.KeysFor(list.path)) {
      if (list.named_items.contains(key)) continue;
      std::vector<PathStep> path = list.path;
      path.back().key = key;
      FieldNode& item = AddNode(list.codec, std::move(path));
      item.is_met = false;
      list.named_items[key] = &item;
    }
  };
  for (const Row& row : RootOf(list.codec).rows) add_keys_of(row.pattern);
  for (const PathPattern& pattern : ignored_) add_keys_of(pattern);
}

bool FieldTree::IgnoresVersions() {
  FieldNode& link = Message(nullptr, "link");
  return link.is_ignored || Child(link, "version").is_ignored;
}

bool FieldTree::HasMet(const PathPattern& pattern) const {
  return std::ranges::any_of(
      nodes_, [&](const FieldNode& node) { return node.is_met && pattern.Matches(node.path); });
}

}  // namespace wiretape::diff
