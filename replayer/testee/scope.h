// A testee's scope, to and from its greeting.
#pragma once

#include <algorithm>

#include "core/protocol/protocol_list.h"
#include "replayer/testee/implementation.h"

namespace wiretape {

constexpr int kTesteeProtocol = 1;

// Among the messages of a capability, it stands for all of them.
constexpr std::string_view kEveryMessage = "*";

std::string_view Name(Operation operation);

Value GreetingOf(const Scope& scope);

// Refuses a scope that claims nothing, or anything that could not be tested.
Result<Scope> ScopeOf(const ProtocolList& protocols, const Value& greeting);

// In words, one line for each protocol.
std::vector<std::string> ScopeInWords(const ProtocolList& protocols, const Scope& scope);

template <typename Range, typename T>
bool Has(const Range& range, const T& item) {
  return std::ranges::find(range, item) != std::ranges::end(range);
}

}  // namespace wiretape
