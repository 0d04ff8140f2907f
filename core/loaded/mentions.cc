#include "core/loaded/mentions.h"

#include <vector>

#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/loaded/codec.h"
#include "core/schema/walker.h"

namespace wiretape::loaded {
namespace {

using schema::Node;
using schema::Scope;
using schema::Slot;

struct Place {
  const Node& node;
  const Slot& slot;
  const Scope* scope;
  Mark mark = Mark::kNone;
};

// Visits the leaves and the lists that a message has, without entering the lists.
void ForEachValue(const Place& place, FunctionRef<void(const Place&)> visit) {
  const auto& [node, slot, scope, mark] = place;
  if (node.kind == Node::Kind::kMatch) {
    ForEachValue({*node.match.Choose(Resolve(node.match.subject, scope)), slot, scope}, visit);
  } else if (node.kind == Node::Kind::kBox) {
    ForEachValue({*node.inner, slot.items()[0], scope}, visit);
  } else if (node.inner != nullptr && node.kind != Node::Kind::kList) {
    if (node.is_optional() && slot.presence == 0) return;
    ForEachValue({*node.inner, slot, scope, node.mark != Mark::kNone ? node.mark : mark}, visit);
  } else if (node.members.empty()) {
    visit(place);
  } else {
    // A section that is absent has no slots.
    const List<Slot> fields = slot.items();
    const Scope inner{fields.begin(), scope};
    for (size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].is_ruled_out) continue;
      const bool is_record = node.kind == Node::Kind::kRecord;
      ForEachValue({*node.members[i].node, fields[i], is_record ? &inner : scope}, visit);
    }
  }
}

// As a link's end would have it. Nothing if the field names no node.
std::optional<std::string> NodeNameIn(const Place& leaf) {
  const std::string name = schema::NameIn(leaf.node, leaf.slot);
  if (name.empty()) return std::nullopt;
  return Printable(name.substr(0, EntityNames::kLongestBytes));
}

std::optional<EntityId> EntityIn(const Codec& codec, const Place& leaf) {
  auto id = static_cast<EntityId>(leaf.slot.number);
  if (leaf.node.kind != Node::Kind::kInteger) {
    const std::string name = schema::NameIn(leaf.node, leaf.slot);
    if (name.empty()) return std::nullopt;
    id = EntityIdNamed(name);
  }
  return id != codec.traits().no_entity ? std::optional(id) : std::nullopt;
}

// `mention` has the epoch and the owner of what lies around the group.
void VisitGroup(const Codec& codec, const Place& group, Mention mention,
                FunctionRef<void(const Mention&)> visit) {
  mention.node = &group.node;
  mention.slot = &group.slot;
  mention.scope = group.scope;
  ForEachValue(group, [&](const Place& value) {
    const bool is_negative = value.node.format.is_signed && value.slot.number < 0;
    if ((value.node.says & schema::kSaysEpoch) != 0 && !is_negative)
      mention.epoch = value.slot.number;
    if ((value.node.says & schema::kSaysOwner) != 0) mention.owner = NodeNameIn(value);
  });
  ForEachValue(group, [&](const Place& value) {
    if (value.node.kind == Node::Kind::kList) {
      for (const Slot& item : value.slot.items())
        VisitGroup(codec, {*value.node.inner, item, value.scope}, mention, visit);
      return;
    }
    const std::optional<EntityId> entity =
        value.mark == Mark::kEntity ? EntityIn(codec, value) : std::nullopt;
    if (!entity) return;
    mention.entity = *entity;
    visit(mention);
  });
}

Place RootOf(const Message& message) {
  const auto& body = message.As<schema::Body>();
  return {*body.root, body.slot, nullptr};
}

}  // namespace

Value Mention::PlainFields() const {
  return schema::Show(*node, *slot, scope, [](const AnyLeaf& leaf, Hint hint) {
    const bool is_plain = !IsEntityMark(leaf.mark()) && leaf.mark() != Mark::kSecret &&
                          hint != Hint::kIncidental && hint != Hint::kReserved;
    return is_plain ? std::optional(leaf.Show()) : std::nullopt;
  });
}

void ForEachMention(const Codec& codec, const Message& message,
                    FunctionRef<void(const Mention&)> visit) {
  if (message.subject()) VisitGroup(codec, RootOf(message), {}, visit);
}

Announcement AnnouncementIn(const Message& message) {
  Announcement announcement;
  const Facts& facts = FactsOf(*message.type);
  if (!facts.Says(schema::kSaysVersion) && !facts.Says(schema::kSaysNode)) return announcement;
  ForEachValue(RootOf(message), [&](const Place& value) {
    if ((value.node.says & schema::kSaysVersion) != 0) announcement.version = value.slot.number;
    if ((value.node.says & schema::kSaysNode) != 0) announcement.node = NodeNameIn(value);
  });
  return announcement;
}

}  // namespace wiretape::loaded
