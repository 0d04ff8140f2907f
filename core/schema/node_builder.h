// Makes nodes, and nodes that are variations of others. It never changes a node that it is given,
// since named types share theirs.
#pragma once

#include <bit>
#include <set>
#include <utility>

#include "core/schema/mistake.h"
#include "core/schema/program.h"

namespace wiretape::schema {

constexpr size_t kMaxNodes = 500'000;  // In one version.

// The nodes belong to the program, and last as long as it does.
class NodeBuilder {
 public:
  NodeBuilder(Program& program, FirstMistake& mistake) : program_(program), mistake_(mistake) {}

  Node* New(Node node) { return &program_.nodes.emplace_back(std::move(node)); }
  bool is_full() const { return program_.nodes.size() > kMaxNodes; }

  // A number, bool, uuid, rest or nothing. Null if no such type has that name.
  Node* BuiltIn(Word name, std::endian order);

  // `mark` is the name after an "@".
  Node* WithMark(Node* node, Word mark);

  // The node with its fields shown among those around it. `place` is blamed if it has none.
  Node* Spread(Node* node, Word place);

  // Reports a field that has the name of another, counting those that are spread into the record.
  void CheckNamesDiffer(const Node& record);

  // Call it last, when every recursion is closed. See Node::Kind::kBox.
  void BoxNullsInOptionals();

 private:
  Node* AsEntity(Node* node, Mark mark, Word word);
  Node* Around(Node* node, Node* inner);
  void CollectNames(const Node& node, std::set<Word>& names);

  Program& program_;
  FirstMistake& mistake_;
  size_t fields_collected_ = 0;  // Spreading can double them with each line of a schema.
};

}  // namespace wiretape::schema
