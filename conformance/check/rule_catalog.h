// The rules of every protocol.
#pragma once

#include "conformance/check/rule_book.h"

namespace wiretape {

// Null for an unknown name.
const RuleBook* FindRuleBook(std::string_view protocol);

// The rules that apply to a protocol, or to any if it is empty. Sorted by name.
std::vector<const Rule*> RulesOf(std::string_view protocol = "");

Result<const Rule*> RuleNamed(std::string_view name);

// The rules that a name, a family ("epoch" or "epoch/") or "warnings" stands for.
Result<std::vector<const Rule*>> RulesNamed(std::string_view pattern);

// The greatest bearing of a message, or of any part of it.
LastingEffect LastingEffectOf(std::string_view protocol, const Message& message);

}  // namespace wiretape
