// What one version of a schema compiles to.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/schema/node.h"

namespace wiretape::schema {

constexpr size_t kPhaseCount = static_cast<size_t>(Phase::kConfiguration) + 1;

// It points into its Schema, which must outlive it. Moving it moves no node.
struct Program {
  struct Message {
    uint32_t id = 0;
    std::string_view name;
    Node* root = nullptr;  // A record, under any wrappers.
    const Statement* definition = nullptr;
  };

  // What each message of a user's schema starts with.
  struct Header {
    Node* root = nullptr;                 // A record, perhaps in a stream.
    Reference id;                         // From within that record.
    std::optional<size_t> length_member;  // The one that gives the size of the message.
  };
  using Table = std::vector<Message>;

  Program() = default;
  Program(Program&&) = default;
  Program& operator=(Program&&) = default;

  const Table& TableFor(Context context) const { return tables[table_index[IndexOf(context)]]; }
  static size_t IndexOf(Context context) {
    return 2 * static_cast<size_t>(context.phase) + (context.from_client ? 1 : 0);
  }

  // Phases and directions that the schema does not tell apart share a table.
  std::vector<Table> tables;
  std::array<size_t, 2 * kPhaseCount> table_index{};
  std::vector<Header> headers;  // That of each table, in a user's schema.
  std::vector<Message> blobs;   // Its prefabs and methods, without their ids.

  // The named types, apart from those with a parameter.
  std::map<std::string_view, Node*> types;

  std::deque<Node> nodes;
  std::deque<Names> names;
  size_t bytes = 0;  // About how much memory it takes.

  // Words that must refer to something in at least one version, by where they start: the keyword of
  // an override or a mark, and the name that a case has as its key.
  std::set<const char*> words_that_referred;
  std::map<const char*, std::pair<Word, std::string>> keys_that_did_not;  // With any near miss.
};

}  // namespace wiretape::schema
