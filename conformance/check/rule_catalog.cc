#include "conformance/check/rule_catalog.h"

#include <algorithm>
#include <iterator>

#include "core/base/text.h"

namespace wiretape {

void SortRules(std::vector<const Rule*>& rules) {
  std::ranges::sort(rules, {}, &Rule::name);
  rules.erase(std::ranges::unique(rules).begin(), rules.end());
}

std::vector<const Rule*> RulesOf(const Protocol& protocol) {
  std::vector<const Rule*> rules = {&kMalformed,    &kLayoutMismatch,  &kBadFraming,  &kBytesDiffer,
                                    &kNonCanonical, &kReaderDisagrees, &kSurplusBytes};
  if (protocol.rules != nullptr)
    std::ranges::copy(protocol.rules->rules, std::back_inserter(rules));
  SortRules(rules);
  return rules;
}

std::vector<const Rule*> AllRules(const ProtocolList& protocols) {
  std::vector<const Rule*> rules;
  for (const Protocol& protocol : protocols) {
    std::ranges::copy(RulesOf(protocol), std::back_inserter(rules));
  }
  SortRules(rules);
  return rules;
}

Result<std::vector<const Rule*>> RulesNamed(const ProtocolList& protocols,
                                            std::string_view pattern) {
  // "epoch", "epoch/" and "epoch/*" all name one family.
  const std::string_view family = pattern.substr(0, pattern.find_last_not_of("/*") + 1);
  std::vector<const Rule*> rules = AllRules(protocols);
  std::erase_if(rules, [&](const Rule* rule) {
    if (pattern == "warnings") return rule->severity != Severity::kWarning;
    return rule->name != pattern && rule->name.substr(0, rule->name.find('/')) != family;
  });
  if (rules.empty())
    return Fail("there is no rule {}; `wiretape rules` lists them", Quoted(pattern));
  return rules;
}

Result<const Rule*> RuleNamed(const ProtocolList& protocols, std::string_view name) {
  const Result<std::vector<const Rule*>> rules = RulesNamed(protocols, name);
  if (!rules) return Forward(rules);
  if (rules->front()->name != name)
    return Fail("{} is several rules; name one, such as {}", name, rules->front()->name);
  return rules->front();
}

}  // namespace wiretape
