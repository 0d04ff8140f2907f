// Finding rules by protocol and by name.
#pragma once

#include <string_view>
#include <vector>

#include "conformance/check/rule_book.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

// Sorts rules by name, and drops repeats. Each function below gives its rules so.
void SortRules(std::vector<const Rule*>& rules);

// The protocol's own rules, and those that hold in every protocol.
std::vector<const Rule*> RulesOf(const Protocol& protocol);

// The rules of all the protocols together.
std::vector<const Rule*> AllRules(const ProtocolList& protocols);

// The rules that a name, a family ("epoch" or "epoch/") or "warnings" stands for. It is an error if
// there are none.
Result<std::vector<const Rule*>> RulesNamed(const ProtocolList& protocols,
                                            std::string_view pattern);

// The same, where only one rule's name will do.
Result<const Rule*> RuleNamed(const ProtocolList& protocols, std::string_view name);

}  // namespace wiretape
