// The part of TypeCompiler that turns a `match` into its table of cases.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "core/base/function_ref.h"
#include "core/base/text.h"
#include "core/schema/type_compiler.h"
#include "core/value/value.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

// Keys above this are rare enough to be searched for.
constexpr int64_t kLargestTabledKey = 255;

bool IsKeyword(const Literal& key, std::string_view keyword) {
  return key.kind == Literal::Kind::kName && key.word == keyword;
}

void TableSmallKeys(Match& match) {
  if (match.is_on_text) return;
  int64_t size = 0;
  for (const Case& one : match.cases)
    size = std::max(size, std::min(one.last, kLargestTabledKey) + 1);
  match.by_number.assign(size, match.otherwise);
  for (const Case& one : match.cases) {
    for (int64_t key = std::max<int64_t>(one.first, 0); key <= one.last && key < size; ++key)
      match.by_number[key] = one.node;
  }
}

}  // namespace

Node* TypeCompiler::CompileMatch(const TypeSyntax& type, const Patches& patches, bool is_spread) {
  const std::optional<Subject> subject = references_.Find(type.subject);
  if (!subject) return StandIn();
  Match match{.subject = references_.From(*subject), .is_on_text = subject->is_text()};
  Node* for_else = nullptr;
  Node* for_unnamed = nullptr;
  for (const MemberSyntax& member : type.members) {
    if (!IsHere(member) || mistake_.found()) continue;
    builder_.Charge(member.keys.size() * sizeof(Value));
    for (const Literal& key : member.keys) {
      // The cases of a spread match are no step of a path, just as JSON does not show them.
      const auto compile = [&] {
        if (is_spread) return Compile(*member.type, patches);
        return CompileAmended(*member.type, {}, patches.Enter(key.word));
      };
      if (!IsKeyword(key, "else") && !IsKeyword(key, "unnamed")) {
        AddCase(key, *subject, compile, match);
        continue;
      }
      Node*& fallback = key.word == "else" ? for_else : for_unnamed;
      if (fallback != nullptr)
        mistake_.Report(key.word, "there is already a case {}", Quoted(key.word));
      if (key.word == "unnamed" && !subject->is_enum())
        mistake_.Report(key.word, "\"unnamed\" is for a match on an enum");
      fallback = compile();
    }
  }
  if (mistake_.found()) return StandIn();

  if (for_else == nullptr)
    for_else = builder_.New({.kind = Kind::kInvalid, .cause = "no layout goes with that value"});
  match.if_absent = for_else;
  match.otherwise = for_unnamed != nullptr ? for_unnamed : for_else;
  if (for_unnamed != nullptr) {
    for (const auto& [number, name] : subject->value->names->entries) {
      const Slot slot{.number = number};
      if (match.Choose(&slot) == for_unnamed) match.cases.push_back({number, number, "", for_else});
    }
  }
  TableSmallKeys(match);
  return builder_.New({.kind = Kind::kMatch, .match = std::move(match)});
}

void TypeCompiler::AddCase(const Literal& key, const Subject& subject, FunctionRef<Node*()> compile,
                           Match& match) {
  references_.CheckComparable(key, subject);
  Case added{.text = match.is_on_text ? key.word : ""};
  if (!match.is_on_text) {
    const std::optional<int64_t> number = References::NumberOf(key, subject);
    if (!number) {
      // Another version may have that name, so only Validate can call it a mistake.
      if (is_users_ && subject.is_enum())
        builder_.Charge(subject.value->names->entries.size() * sizeof(Word));
      builder_.CheckSize(key.word);
      if (mistake_.found()) return;
      const std::string suggestion = is_users_ ? NearName(key.word, *subject.value) : "";
      program_.keys_that_did_not.emplace(key.word.data(), std::pair(key.word, suggestion));
      return;
    }
    program_.words_that_referred.insert(key.word.data());
    added.first = *number;
    added.last = key.kind == Literal::Kind::kNumber ? key.last : *number;
  }
  const auto overlaps = [&](const Case& other) {
    return other.text == added.text && other.first <= added.last && added.first <= other.last;
  };
  if (std::ranges::any_of(match.cases, overlaps))
    mistake_.Report(key.word, "there is already a case for {}", Quoted(key.word));
  AddKnownValue(subject, match.is_on_text ? Value(key.word) : Value(added.first));
  added.node = compile();
  match.cases.push_back(added);
}

}  // namespace wiretape::schema
