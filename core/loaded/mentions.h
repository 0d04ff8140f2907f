// What a decoded message of a user's protocol says about entities and about its sender.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/function_ref.h"
#include "core/codec/codec.h"
#include "core/schema/node.h"

namespace wiretape::loaded {

// One field that has @entity. The epoch and the owner are those in the same item of a list, or
// else in the items and the message around that.
struct Mention {
  EntityId entity = 0;
  std::optional<uint64_t> epoch;
  std::optional<std::string> owner;

  // That item, or the message. They last for the call that the mention is passed to.
  const schema::Node* node = nullptr;
  const schema::Slot* slot = nullptr;
  const schema::Scope* scope = nullptr;

  // Its fields, but for ids, secrets, and those that are incidental or reserved.
  Value PlainFields() const;
};

// It leaves out an id that stands for no entity. A negative epoch counts as none.
void ForEachMention(const Codec& codec, const Message& message,
                    FunctionRef<void(const Mention&)> visit);

// The fields that have @version and @node, outside any list.
struct Announcement {
  std::optional<int64_t> version;
  std::optional<std::string> node;  // Safe to print.
};

Announcement AnnouncementIn(const Message& message);

}  // namespace wiretape::loaded
