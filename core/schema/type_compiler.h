// Compiles the types of one version of a schema, with the overrides and marks that reach them.
#pragma once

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

using Natives = std::span<const Native* const>;

// After a mistake, every function returns a node that must not be walked.
class TypeCompiler {
 public:
  TypeCompiler(const Schema& schema, int version, Natives natives, Program& program,
               FirstMistake& mistake);

  // Also those that no message uses, so that their mistakes show and code can look them up.
  void CompileNamedTypes();

  // `patches` are the overrides and marks of messages that hold where this one is sent.
  Node* CompileMessage(const Statement& definition, const Patches& patches);

  void Finish() { builder_.BoxNullsInOptionals(); }

 private:
  struct NamedType {
    const Statement* definition = nullptr;
    Node* node = nullptr;
    int height = 0;                 // How deep its types are nested.
    bool is_open = false;           // It is being compiled.
    std::vector<Node*> recursions;  // Its uses of itself, which wait for its node.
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
  void Reach(int depth, Word place);
  Length CompileLength(const TypeSyntax& type);
  IntegerFormat FormatOf(Word name, std::endian order);
  bool IsHere(const MemberSyntax& member) const { return member.versions.Contains(version_); }
  Node* StandIn() { return builder_.New({}); }

  int version_;
  Natives natives_;
  Program& program_;
  FirstMistake& mistake_;
  NodeBuilder builder_;
  References references_;
  std::unordered_map<Word, NamedType> types_;
  std::vector<Word> type_names_;  // In the order of their definitions.
  Patches type_patches_;
  int depth_ = 0;
  int deepest_ = 0;  // The greatest depth reached in the named type that is being compiled.
};

// The number of each entry of an enum, flags or ids in this version. One without a number of its
// own follows the entry before it.
std::vector<Names::Entry> NumberEntries(const TypeSyntax& type, int version, FirstMistake& mistake);

}  // namespace wiretape::schema
