#include "conformance/check/expectation.h"

#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"
#include "core/io/line_reader.h"

namespace wiretape {

Result<Expectation> Expectation::Read(Input input) {
  Expectation expectation;
  const Status read =
      LineReader(std::move(input)).ForEachUncommented([&](std::string_view text) -> Status {
        const std::string_view name = text.substr(0, text.find_first_of(" \t"));
        const Result<const Rule*> rule = RuleNamed(name);
        if (!rule) return Forward(rule);
        Offence& offence = expectation.expected_.emplace_back(Offence{(*rule)->name});
        if (name.size() == text.size()) return {};
        const Result<EntityId> entity = ParseEntity(Trim(text.substr(name.size())));
        if (!entity) return Forward(entity);
        offence.entity = *entity;
        return {};
      });
  if (!read) return Forward(read);
  return expectation;
}

std::vector<std::string> Expectation::Mismatches(const CheckResult& result) const {
  const auto covers = [](const Offence& expected, const Offence& found) {
    return expected.rule == found.rule && (!expected.entity || expected.entity == found.entity);
  };
  const auto text = [](const Offence& offence) {
    return fmt::format("{}{}", offence.rule,
                       offence.entity ? fmt::format(" {}", *offence.entity) : "");
  };
  std::vector<std::string> mismatches;
  const std::set<Offence>& offences = result.findings.offences();
  for (const Offence& expected : expected_) {
    if (std::ranges::none_of(offences,
                             [&](const Offence& found) { return covers(expected, found); })) {
      mismatches.push_back("expected, but not found: " + text(expected));
    }
  }
  for (const Offence& found : offences) {
    if (std::ranges::none_of(expected_,
                             [&](const Offence& expected) { return covers(expected, found); })) {
      mismatches.push_back("found, but not expected: " + text(found));
    }
  }
  return mismatches;
}

}  // namespace wiretape
