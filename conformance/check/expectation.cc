#include "conformance/check/expectation.h"

#include <algorithm>
#include <set>

#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/io/line_reader.h"

namespace wiretape {

namespace {

Result<FindingKey> ParseLine(const ProtocolList& protocols, std::string_view line) {
  const std::string_view name = line.substr(0, line.find_first_of(" \t"));
  const Result<const Rule*> rule = RuleNamed(protocols, name);
  if (!rule) return Forward(rule);
  if (name.size() == line.size()) return FindingKey{.rule = (*rule)->name};
  const Result<EntityId> entity = protocols.EntityNamed(Trim(line.substr(name.size())));
  if (!entity) return Forward(entity);
  return FindingKey{.rule = (*rule)->name, .entity = *entity};
}

bool Covers(const FindingKey& expected, const FindingKey& found) {
  return expected.rule == found.rule && (!expected.entity || expected.entity == found.entity);
}

// An entity that has a name and no number is called as a finding about it calls it.
std::string AsLine(const FindingKey& key, const CheckResult& result) {
  if (!key.entity) return std::string(key.rule);
  for (const Finding& finding : result.findings.listed()) {
    if (finding.entity == key.entity && !ParseEntity(finding.entity_name))
      return fmt::format("{} {}", key.rule, finding.entity_name);
  }
  return fmt::format("{} {}", key.rule, *key.entity);
}

}  // namespace

Result<Expectation> Expectation::Read(const ProtocolList& protocols, Input input) {
  Expectation expectation;
  const Status read =
      LineReader(std::move(input)).ForEachUncommented([&](std::string_view line) -> Status {
        const Result<FindingKey> key = ParseLine(protocols, line);
        if (!key) return Forward(key);
        expectation.expected_.push_back(*key);
        return {};
      });
  if (!read) return Forward(read);
  return expectation;
}

std::vector<std::string> Expectation::Mismatches(const CheckResult& result) const {
  std::vector<std::string> mismatches;
  const std::set<FindingKey>& keys = result.findings.keys();
  for (const FindingKey& expected : expected_) {
    const bool was_found =
        std::ranges::any_of(keys, [&](const FindingKey& found) { return Covers(expected, found); });
    if (!was_found) mismatches.push_back("expected, but not found: " + AsLine(expected, result));
  }
  for (const FindingKey& found : keys) {
    const bool was_expected = std::ranges::any_of(
        expected_, [&](const FindingKey& expected) { return Covers(expected, found); });
    if (!was_expected) mismatches.push_back("found, but not expected: " + AsLine(found, result));
  }
  return mismatches;
}

}  // namespace wiretape
