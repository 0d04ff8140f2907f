#include "conformance/check/expectation.h"

#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/io/line_reader.h"

namespace wiretape {

Result<Expectation> Expectation::Read(const ProtocolList& protocols, Input input) {
  Expectation expectation;
  const Status read =
      LineReader(std::move(input)).ForEachUncommented([&](std::string_view text) -> Status {
        const std::string_view name = text.substr(0, text.find_first_of(" \t"));
        const Result<const Rule*> rule = RuleNamed(protocols, name);
        if (!rule) return Forward(rule);
        FindingKey& key = expectation.expected_.emplace_back(FindingKey{(*rule)->name});
        if (name.size() == text.size()) return {};
        const Result<EntityId> entity = ParseEntity(Trim(text.substr(name.size())));
        if (!entity) return Forward(entity);
        key.entity = *entity;
        return {};
      });
  if (!read) return Forward(read);
  return expectation;
}

std::vector<std::string> Expectation::Mismatches(const CheckResult& result) const {
  const auto covers = [](const FindingKey& expected, const FindingKey& found) {
    return expected.rule == found.rule && (!expected.entity || expected.entity == found.entity);
  };
  const auto text = [](const FindingKey& key) {
    return fmt::format("{}{}", key.rule, key.entity ? fmt::format(" {}", *key.entity) : "");
  };
  std::vector<std::string> mismatches;
  const std::set<FindingKey>& keys = result.findings.keys();
  for (const FindingKey& expected : expected_) {
    if (std::ranges::none_of(keys,
                             [&](const FindingKey& found) { return covers(expected, found); })) {
      mismatches.push_back("expected, but not found: " + text(expected));
    }
  }
  for (const FindingKey& found : keys) {
    if (std::ranges::none_of(expected_,
                             [&](const FindingKey& expected) { return covers(expected, found); })) {
      mismatches.push_back("found, but not expected: " + text(found));
    }
  }
  return mismatches;
}

}  // namespace wiretape
