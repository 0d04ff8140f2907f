// What the marks of a user's messages add up to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/codec/message.h"
#include "core/schema/program.h"

namespace wiretape::loaded {

// Each holds if it does of any field or message.
struct Facts {
  uint8_t says = 0;  // A set of schema::Says.
  bool has_subject = false;
  bool has_named_entities = false;
  bool has_signed_entities = false;
  bool has_named_nodes = false;  // A node's name is not an integer.
  bool holds_secrets = false;
  bool has_spawn = false;
  bool has_remove = false;
  bool has_transfer = false;

  bool Says(schema::Says what) const { return (says & what) != 0; }
  void Add(const Facts& other);
};

// Of one message in one version and direction.
struct MessageFacts : Facts {
  const schema::Node* root = nullptr;
  std::span<const schema::Word> senders;  // Roles. None means any.
  MessageMark mark = MessageMark::kNone;
  bool is_keep_alive = false;
  bool reads_to_the_end = false;  // It does not show by itself where it ends.
  size_t node_count = 0;
  std::string_view epoch_problem;         // What it has that no rule could make sense of, or empty.
  std::vector<schema::Word> kind_fields;  // Its own fields that have @kind.
  std::vector<schema::Word> entity_lists;  // Its own lists, of items that are about entities.

  bool MayBeSentBy(std::string_view role) const {
    return senders.empty() || std::ranges::count(senders, role) > 0;
  }
};

MessageFacts FindFacts(const schema::Program::Message& message);

}  // namespace wiretape::loaded
