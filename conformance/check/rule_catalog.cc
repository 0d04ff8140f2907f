#include "conformance/check/rule_catalog.h"

#include <algorithm>
#include <array>

#include "conformance/bedrock/rule_book.h"
#include "conformance/beta/rule_book.h"
#include "conformance/java/rule_book.h"
#include "conformance/nebula/rule_book.h"
#include "core/base/text.h"

namespace wiretape {
namespace {

std::span<const RuleBook> AllRuleBooks() {
  static const std::array kBooks = {nebula::GetRuleBook(), bedrock::GetRuleBook(),
                                    java::GetRuleBook(), beta::GetRuleBook()};
  return kBooks;
}

}  // namespace

const RuleBook* FindRuleBook(std::string_view protocol) {
  const std::span<const RuleBook> books = AllRuleBooks();
  const auto found = std::ranges::find(books, protocol, &RuleBook::protocol);
  return found != books.end() ? &*found : nullptr;
}

std::vector<const Rule*> RulesOf(std::string_view protocol) {
  std::vector<const Rule*> rules = {&kMalformed,    &kLayoutMismatch,  &kBadFraming,  &kBytesDiffer,
                                    &kNonCanonical, &kReaderDisagrees, &kSurplusBytes};
  for (const RuleBook& book : AllRuleBooks()) {
    if (protocol.empty() || protocol == book.protocol)
      rules.insert(rules.end(), book.rules.begin(), book.rules.end());
  }
  std::ranges::sort(rules, {}, &Rule::name);
  rules.erase(std::ranges::unique(rules).begin(), rules.end());
  return rules;
}

Result<std::vector<const Rule*>> RulesNamed(std::string_view pattern) {
  const std::string_view family = pattern.substr(0, pattern.find_last_not_of("/*") + 1);
  std::vector<const Rule*> rules = RulesOf();
  std::erase_if(rules, [&](const Rule* rule) {
    if (pattern == "warnings") return rule->severity != Severity::kWarning;
    return rule->name != pattern && rule->name.substr(0, rule->name.find('/')) != family;
  });
  if (rules.empty())
    return Fail("there is no rule {}; `wiretape rules` lists them", Quoted(pattern));
  return rules;
}

Result<const Rule*> RuleNamed(std::string_view name) {
  const Result<std::vector<const Rule*>> rules = RulesNamed(name);
  if (!rules) return Forward(rules);
  if (rules->front()->name != name)
    return Fail("{} is several rules; name one, such as {}", name, rules->front()->name);
  return rules->front();
}

LastingEffect LastingEffectOf(std::string_view protocol, const Message& message) {
  const RuleBook* book = FindRuleBook(protocol);
  LastingEffect effect = LastingEffect::kNone;
  for (const Message& unit : message.units()) {
    if (book != nullptr && unit.type != nullptr)
      effect = std::max(effect, book->lasting_effect_of(unit));
  }
  return effect;
}

}  // namespace wiretape
