// Makes nodes, and nodes that are variations of others. It never changes a node that it is given,
// since named types share theirs.
#pragma once

#include <bit>
#include <cstddef>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/schema/mistake.h"
#include "core/schema/program.h"

namespace wiretape::schema {

constexpr size_t kMaxNodes = 500'000;            // In one version.
constexpr size_t kMaxCompiledBytes = 64 * kMiB;  // Of all versions of a user's schema together.

// Whether types lie in whole bytes or in a bit stream. A type that nothing uses may lie in either.
enum class Packing : uint8_t { kBytes, kBits, kEither };

// The nodes belong to the program, and last as long as it does.
class NodeBuilder {
 public:
  NodeBuilder(Program& program, size_t max_bytes, FirstMistake& mistake)
      : program_(program), max_bytes_(max_bytes), mistake_(mistake) {}

  Node* New(Node node);
  // A copy of the node, with another one inside it.
  Node* Around(Node* node, Node* inner);

  // Counts memory that New cannot see.
  void Charge(size_t bytes) { program_.bytes += bytes; }
  // Reports a mistake at that place if the program has outgrown a limit.
  void CheckSize(Word place);

  // A number, bool, uuid, rest or nothing. Null if no such type has that name.
  Node* BuiltIn(Word name, std::endian order, Packing packing = Packing::kEither);
  // The format as it lies in bytes or in bits. `name` is blamed if it cannot.
  IntegerFormat PackedAs(Packing packing, IntegerFormat format, Word name);

  // `mark` is the name after an "@" in a built-in schema.
  Node* WithMark(Node* node, Word mark);

  // The node with its fields shown among those around it. `place` is blamed if it has none.
  Node* Spread(Node* node, Word place);

  // Reports a field that has the name of another, counting those that are spread into the record.
  void CheckNamesDiffer(const Node& record);

  // Call it last, when every recursion is closed. See Node::Kind::kBox.
  void BoxNullsInOptionals();

 private:
  Node* AsEntity(Node* node, Mark mark, Word word);
  // There is one node for each such type, however often it is used.
  Node* SharedLeaf(Node::Kind kind, IntegerFormat format);
  void CollectNames(const Node& node, std::set<Word>& names);

  Program& program_;
  size_t max_bytes_;
  FirstMistake& mistake_;
  std::map<std::tuple<Node::Kind, IntegerFormat::Encoding, int, bool>, Node*> leaves_;
  size_t fields_collected_ = 0;  // Spreading can double them with each line of a schema.
};

}  // namespace wiretape::schema
