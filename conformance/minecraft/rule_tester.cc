#include "conformance/minecraft/rule_tester.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "core/testing/script.h"

namespace wiretape::minecraft {
namespace {

std::string InWords(const CheckResult& result) {
  std::vector<std::string> words;
  for (const Finding& finding : result.findings.listed()) {
    words.push_back(fmt::format("{} {}", finding.rule->name, fmt::join(finding.records, " ")));
  }
  for (const std::string& what : result.findings.unchecked())
    words.push_back("forgot " + what.substr(0, what.find(", which the rules")));
  return fmt::format("{}", fmt::join(words, "; "));
}

}  // namespace

std::string Packet(std::string_view message, std::string_view fields) {
  return fmt::format("'message':'{}','fields':{{{}}}", message, fields);
}

std::string With(std::string_view members, std::string_view line) {
  return fmt::format("{},{}", members, line);
}

std::string AtSecond(int second, std::string_view line) {
  return With(fmt::format("'time_ns':{}", second * kSecond), line);
}

CheckResult RuleTester::Check(const Lines& lines) const {
  Script script(protocols_,
                {.protocol = std::string(protocols_.begin()->name()), .version = version_});
  for (const std::string& line : lines) script.Line(fmt::format("{{{}}}", line));
  Checker checker(protocols_);
  for (const OwnedRecord& record : script.records()) checker.Add(record.view());
  return std::move(checker).Finish();
}

std::string RuleTester::Findings(const Lines& lines) const { return InWords(Check(lines)); }

testing::AssertionResult RuleTester::Passes(const Lines& lines) const {
  const CheckResult result = Check(lines);
  const std::string findings = InWords(result);
  if (result.verdict() == Verdict::kPass && findings.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << Name(result.verdict()) << ": " << findings;
}

void RuleTester::ExpectEveryRule(std::span<const RuleExample> examples) const {
  std::set<const Rule*> shown;
  for (const RuleExample& example : examples) {
    SCOPED_TRACE(example.bad);
    Lines lines = example.before;
    lines.push_back(example.good);
    EXPECT_TRUE(Passes(lines));
    lines.back() = example.bad;
    EXPECT_EQ(Findings(lines), fmt::format("{} {}", example.rule.name, example.records));
    shown.insert(&example.rule);
  }
  for (const Rule* rule : protocols_.begin()->rules->rules) {
    EXPECT_TRUE(shown.contains(rule)) << rule->name << " has no example";
  }
}

}  // namespace wiretape::minecraft
