#include "core/schema/node_builder.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "core/base/text.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

constexpr int64_t kUuidBytes = 16;

bool MayBeNull(const Node& node, std::set<const Node*>& seen) {
  if (seen.contains(&node)) return false;
  seen.insert(&node);
  switch (node.kind) {
    case Kind::kMarked:
    case Kind::kTrusted:
    case Kind::kStream:
    case Kind::kRecursion:
      return MayBeNull(*node.inner, seen);
    case Kind::kMatch:
      return std::ranges::any_of(node.match.Choices(),
                                 [&](const Node* choice) { return MayBeNull(*choice, seen); });
    default:
      return node.kind == Kind::kNothing || node.is_optional();
  }
}

}  // namespace

Node* NodeBuilder::New(Node node) {
  Charge(sizeof node + node.members.size() * sizeof(Member) +
         node.match.cases.size() * sizeof(Case) + node.match.by_number.size() * sizeof(void*));
  for (const Member& member : node.members)
    Charge(member.condition.size() * sizeof(Test) + member.known_values.size() * sizeof(Value));
  return &program_.nodes.emplace_back(std::move(node));
}

void NodeBuilder::CheckSize(Word place) {
  if (program_.nodes.size() > kMaxNodes)
    mistake_.Report(place, "the schema is over the limit of {} types", kMaxNodes);
  if (program_.bytes > max_bytes_) {
    mistake_.Report(place, "compiled for all its versions, the schema is over the limit of {} MiB",
                    kMaxCompiledBytes / kMiB);
  }
}

Node* NodeBuilder::SharedLeaf(Kind kind, IntegerFormat format) {
  Node*& leaf = leaves_[{kind, format.encoding, format.bits, format.is_signed}];
  if (leaf == nullptr) leaf = New({.kind = kind, .format = format});
  return leaf;
}

IntegerFormat NodeBuilder::PackedAs(Packing packing, IntegerFormat format, Word name) {
  if (packing == Packing::kBits) return format.Packed();
  if (packing == Packing::kBytes && format.bits % 8 != 0) {
    mistake_.Report(name, "{} is not whole bytes, so it must lie in a \"stream {{ ... }}\"", name);
  }
  return format;
}

Node* NodeBuilder::BuiltIn(Word name, std::endian order, Packing packing) {
  if (const std::optional<IntegerFormat> format = IntegerNamed(name, order))
    return SharedLeaf(Kind::kInteger, PackedAs(packing, *format, name));
  if (name.starts_with("f16") || name.starts_with("f32") || name.starts_with("f64")) {
    // A float lies on the wire as the unsigned integer of its width does.
    const auto format = IntegerNamed(fmt::format("u{}", name.substr(1)), order);
    return format ? SharedLeaf(Kind::kFloat, PackedAs(packing, *format, name)) : nullptr;
  }
  if (name == "bool") return SharedLeaf(Kind::kBoolean, PackedAs(packing, {}, name));
  if (name == "uvarint128") return New({.kind = Kind::kVarint128});
  if (name == "nothing") return New({.kind = Kind::kNothing});
  if (name == "rest") return New({.kind = Kind::kBytes, .length = {.bound = Bound::kRest}});
  if (name == "uuid")
    return New({.kind = Kind::kUuid, .length = {.bound = Bound::kFixed, .number = kUuidBytes}});
  return nullptr;
}

Node* NodeBuilder::Around(Node* node, Node* inner) {
  Node* copy = New(*node);
  copy->inner = inner;
  return copy;
}

Node* NodeBuilder::WithMark(Node* node, Word mark) {
  if (node->kind == Kind::kTrusted) {
    // Trust stays outermost, where a later @checked can find it.
    if (mark == "checked") return node->inner;
    return mark == "trusted" ? node : Around(node, WithMark(node->inner, mark));
  }
  if (mark == "checked") return node;
  if (mark == "trusted") return New({.kind = Kind::kTrusted, .inner = node});
  if (mark == "entity") return AsEntity(node, Mark::kEntity, mark);
  if (mark == "related") return AsEntity(node, Mark::kRelatedEntity, mark);
  if (mark == "secret") return New({.kind = Kind::kMarked, .mark = Mark::kSecret, .inner = node});
  if (mark == "public") return New({.kind = Kind::kMarked, .mark = Mark::kPublic, .inner = node});
  if (mark == "personal") {
    if (node->kind != Kind::kInteger || !node->format.has_fixed_width())
      mistake_.Report(mark, "@personal is for an integer of fixed width");
    return New({.kind = Kind::kMarked, .mark = Mark::kPersonal, .inner = node});
  }
  if (mark == "number") {
    if (!node->shows_names) mistake_.Report(mark, "@number is for an enum");
    Node* plain = New(*node);
    plain->shows_names = false;
    return plain;
  }
  mistake_.Report(
      mark,
      "there is no mark {}; there are: entity, related, secret, personal, public, number, "
      "trusted, checked",
      Quoted(mark));
  return node;
}

Node* NodeBuilder::AsEntity(Node* node, Mark mark, Word word) {
  if (IsEntityMark(node->mark)) return AsEntity(node->inner, mark, word);
  if (node->kind == Kind::kList || node->is_optional())
    return Around(node, AsEntity(node->inner, mark, word));
  if (node->kind != Kind::kInteger)
    mistake_.Report(word, "@{} is for an integer, or a list of them", word);
  return New({.kind = Kind::kMarked, .mark = mark, .inner = node});
}

Node* NodeBuilder::Spread(Node* node, Word place) {
  CheckSize(place);
  if (mistake_.found() || node->kind == Kind::kOpaque || node->kind == Kind::kInvalid) return node;
  if (node->kind == Kind::kAlign) return node;
  if (node->is_wrapper()) return Around(node, Spread(node->inner, place));
  if (node->kind != Kind::kRecord && node->kind != Kind::kBits && node->kind != Kind::kNothing &&
      node->kind != Kind::kMatch) {
    mistake_.Report(place,
                    "what stands here must have fields: a record, bits, or a match of those");
    return node;
  }
  Node* spread = New(*node);
  spread->is_spread = true;
  if (node->kind != Kind::kMatch) return spread;

  std::map<Node*, Node*> copies;
  const auto replace = [&](Node*& choice) {
    Node*& copy = copies[choice];
    if (copy == nullptr) copy = Spread(choice, place);
    choice = copy;
  };
  Match& match = spread->match;
  for (Case& one : match.cases) replace(one.node);
  std::ranges::for_each(match.by_number, replace);
  replace(match.otherwise);
  replace(match.if_absent);
  return spread;
}

void NodeBuilder::CheckNamesDiffer(const Node& record) {
  std::set<Word> names;
  CollectNames(record, names);
}

void NodeBuilder::CollectNames(const Node& node, std::set<Word>& names) {
  if (mistake_.found()) return;
  for (const Member& member : node.members) {
    ++fields_collected_;
    if (fields_collected_ > kMaxNodes)
      mistake_.Report(member.name, "the schema is over the limit of {} fields", kMaxNodes);
    if (member.name == kSpread) {
      CollectNames(member.node->Unmarked(), names);
    } else if (names.contains(member.name)) {
      mistake_.Report(member.name, "there is already a field called {}", Quoted(member.name));
    } else {
      names.insert(member.name);
    }
  }
  if (node.kind != Kind::kMatch) return;

  // Only one case is ever there, so cases may share names with each other.
  const std::set<Word> before = names;
  for (const Node* choice : node.match.Choices()) {
    if (!before.empty() && max_bytes_ != SIZE_MAX) {
      Charge(before.size() * sizeof(Word));
      CheckSize(*before.begin());
    }
    if (mistake_.found()) return;
    std::set<Word> with_choice = before;
    CollectNames(choice->Unmarked(), with_choice);
    names.merge(with_choice);
  }
}

void NodeBuilder::BoxNullsInOptionals() {
  for (size_t i = 0; i < program_.nodes.size(); ++i) {
    Node& node = program_.nodes[i];
    if (!node.is_optional()) continue;
    std::set<const Node*> seen;
    if (MayBeNull(*node.inner, seen)) node.inner = New({.kind = Kind::kBox, .inner = node.inner});
  }
}

}  // namespace wiretape::schema
