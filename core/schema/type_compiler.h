// Compiles the types of one version of a schema, with the overrides and marks that reach them.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/function_ref.h"
#include "core/schema/native.h"
#include "core/schema/node_builder.h"
#include "core/schema/patches.h"
#include "core/schema/references.h"
#include "core/schema/schema.h"

namespace wiretape::schema {

// By BreadthOf.
constexpr size_t kMaxBreadthOfMessage = 100'000;
constexpr size_t kMaxBreadthOfSection = 1024;

using Natives = std::span<const Native* const>;

// After a mistake, every function returns a node that must not be walked.
class TypeCompiler {
 public:
  TypeCompiler(const Schema& schema, int version, Natives natives, Program& program,
               size_t max_bytes, FirstMistake& mistake);

  // Also those that no message uses, so that their mistakes show and code can look them up.
  void CompileNamedTypes();

  // `patches` are the overrides and marks of messages that hold where this one is sent.
  Node* CompileMessage(const Statement& definition, const Patches& patches);

  // The same for a user's schema, where the message starts with a header that holds its id.
  // Without a definition, the header is that one byte.
  Program::Header CompileHeader(const Statement* definition);
  Node* CompileMessage(const Statement& definition, const Patches& patches,
                       const Program::Header& header, uint32_t id);

  // In place of CompileNamedTypes, and last: those that nothing has used.
  void CompileUnusedTypes();

  void Finish() { builder_.BoxNullsInOptionals(); }

 private:
  // A named type in one packing.
  struct Instance {
    bool is_used = false;
    int depth = 0;  // At which it was opened.
    Node* node = nullptr;
    int height = 0;                 // How deep its types are nested.
    bool is_open = false;           // It is being compiled.
    std::vector<Node*> recursions;  // Its uses of itself, which wait for its node.
  };

  struct NamedType {
    const Statement* definition = nullptr;
    std::array<Instance, 3> instances;  // By Packing.
  };

  Node* CompileAmended(const TypeSyntax& written, std::span<const Word> marks, const Patches& here);
  Node* Compile(const TypeSyntax& type, const Patches& patches);
  Node* CompileUnmarked(const TypeSyntax& type, const Patches& patches);
  Node* CompileName(const TypeSyntax& type);
  Node* CompileNamedType(NamedType& named, const std::optional<Subject>& argument);
  Node* CompileRecord(const TypeSyntax& type, const Patches& patches);
  Node* CompileList(const TypeSyntax& type, const Patches& patches);
  Node* CompileSized(const TypeSyntax& type, const Patches& patches);
  Node* CompileNames(const TypeSyntax& type);
  Node* CompileBits(const TypeSyntax& type);
  Node* CompileMatch(const TypeSyntax& type, const Patches& patches, bool is_spread);
  void AddCase(const Literal& key, const Subject& subject, FunctionRef<Node*()> compile,
               Match& match);

  // These are in type_compiler_users.cc.
  Node* CompileOfUsers(const TypeSyntax& type, const Patches& patches);
  Node* CompileScaled(const TypeSyntax& type);
  Node* CompileConstant(const TypeSyntax& type);
  void SetDefault(const MemberSyntax& written, Member& member, Node& owner);
  void AddSection(const MemberSyntax& written, Member& member, Node& record);
  void FindIdAndLength(Program::Header& header, Word place);
  void SetId(Node& record, const Reference& place, uint32_t id, Word name);
  // How many values it has at most, with one item in each list whose length is free.
  size_t BreadthOf(const Node& node);

  Node* WithMark(Node* node, Word mark);
  void RefuseInStream(const TypeSyntax& type, std::string_view what);
  Instance& InstanceOf(NamedType& named) { return named.instances[static_cast<size_t>(packing_)]; }
  void Reach(int depth, Word place);
  Length CompileLength(const TypeSyntax& type);
  IntegerFormat FormatOf(Word name, std::endian order);
  bool IsHere(const MemberSyntax& member) const { return member.versions.Contains(version_); }
  Node* StandIn() { return builder_.New({}); }

  int version_;
  bool is_users_;
  Natives natives_;
  Program& program_;
  FirstMistake& mistake_;
  NodeBuilder builder_;
  References references_;
  std::unordered_map<Word, NamedType> types_;
  std::vector<Word> type_names_;  // In the order of their definitions.
  Patches type_patches_;
  Packing packing_ = Packing::kBytes;
  bool is_in_header_ = false;
  std::unordered_map<const Node*, size_t> breadths_;
  int depth_ = 0;
  int deepest_ = 0;  // The greatest depth reached in the named type that is being compiled.
};

// The number of each entry of an enum, flags or ids in this version. One without a number of its
// own follows the entry before it.
std::vector<Names::Entry> NumberEntries(const TypeSyntax& type, int version, FirstMistake& mistake);

}  // namespace wiretape::schema
