// A testee's scope, to and from its greeting.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/protocol/protocol_list.h"
#include "replayer/testee/implementation.h"

namespace wiretape {

// The version of the testee protocol, which a greeting gives as "wiretape".
constexpr int kTesteeProtocol = 1;

// Among the messages of a capability, it stands for all of them.
constexpr std::string_view kEveryMessage = "*";

// As it is spelt in a greeting and in a request's "op".
std::string_view Name(Operation operation);

// The first line that a testee with this scope sends.
Value GreetingOf(const Scope& scope);

// Reads a greeting. It leaves out a message that it does not know. It refuses a scope that claims
// nothing else, or anything else that could not be tested.
Result<Scope> ScopeOf(const ProtocolList& protocols, const Value& greeting);

// In words, one line for each protocol, and one for each message that was left out.
std::vector<std::string> ScopeInWords(const ProtocolList& protocols, const Scope& scope);

// Whether the range holds the item. Our oldest compiler lacks std::ranges::contains.
template <typename Range, typename T>
bool Has(const Range& range, const T& item) {
  return std::ranges::find(range, item) != std::ranges::end(range);
}

}  // namespace wiretape
