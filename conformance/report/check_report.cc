#include "conformance/report/check_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"

namespace wiretape {
namespace {

constexpr std::array kOutcomes = {Outcome::kOk, Outcome::kNonCanonical, Outcome::kOpaque,
                                  Outcome::kMalformed};

std::string Command(const CheckedInput& input, const Finding& finding) {
  return fmt::format("{} --records {}", input.dump_command, fmt::join(finding.records, ","));
}

std::string HeadingOf(const Rule& rule, Severity severity, Palette palette) {
  return palette.Paint(severity == Severity::kError ? Tone::kBad : Tone::kDoubt,
                       fmt::format("{} {}", Name(severity), rule.name));
}

std::string FindingText(const CheckedInput& input, const Finding& finding, Palette palette) {
  return fmt::format("{}{}{}\n  {}\n  {}\n", HeadingOf(*finding.rule, finding.severity, palette),
                     finding.entity ? ", " : "", finding.Title(), finding.message,
                     palette.Paint(Tone::kFaint, Command(input, finding)));
}

std::span<const Finding> ShownExamples(const CheckedInput& input, const FindingGroup& group) {
  const size_t most = input.result.findings.policy().examples_per_cause.value_or(SIZE_MAX);
  return std::span(group.examples).first(std::min(most, group.examples.size()));
}

std::string GroupText(const CheckedInput& input, const FindingGroup& group, Palette palette) {
  const std::span<const Finding> examples = ShownExamples(input, group);
  if (group.count == 1 && !examples.empty()) return FindingText(input, examples.front(), palette);
  std::string text = fmt::format("{}, {}{}\n", HeadingOf(*group.rule, group.severity, palette),
                                 Count(group.count, "time"),
                                 group.has_mixed_causes ? ", from further causes" : "");
  std::string_view last_message;
  for (const Finding& finding : examples) {
    text += fmt::format("  {}{}{}\n    {}\n", finding.Title(), finding.entity ? ": " : "",
                        finding.message == last_message ? "the same" : finding.message,
                        palette.Paint(Tone::kFaint, Command(input, finding)));
    last_message = finding.message;
  }
  if (!examples.empty() && examples.size() < group.count)
    text += fmt::format("  and {} more\n", group.count - examples.size());
  return text;
}

bool IsMisread(const Compatibility& row) {
  return row.count(Reading::kMisreads) + row.count(Reading::kFails) > 0;
}

Tone ToneOf(Verdict verdict) {
  if (verdict == Verdict::kPass) return Tone::kGood;
  return verdict == Verdict::kFail ? Tone::kBad : Tone::kDoubt;
}

// Leaves out the rules that have no finding.
std::map<std::string_view, uint64_t> CountsByRule(std::span<const CheckedInput> inputs) {
  std::map<std::string_view, uint64_t> counts;
  for (const CheckedInput& input : inputs) {
    for (const Rule* rule : input.result.rules) {
      const uint64_t count = input.result.findings.CountOf(*rule);
      if (count > 0) counts[rule->name] += count;
    }
  }
  return counts;
}

Value CompatibilityJson(const Compatibility& row) {
  Value json = Value::Object({{"protocol", row.protocol},
                              {"message", row.message},
                              {"writer", row.writer},
                              {"reader", row.reader},
                              {"promised", row.promised}});
  for (size_t i = 0; i < row.readings.size(); ++i) json.Add(kReadingNames[i], row.readings[i]);
  json.Add("not_compared", row.not_compared);
  return json;
}

Value FindingJson(const CheckedInput& input, const Finding& finding) {
  Value json = Value::Object({{"rule", finding.rule->name},
                              {"severity", Name(finding.severity)},
                              {"records", Value::ArrayOf(finding.records)},
                              {"entity", finding.entity ? Value(finding.entity_name) : Value()},
                              {"message", finding.message},
                              {"input", input.name},
                              {"command", Command(input, finding)}});
  if (finding.identity) AddNames(&*finding.identity, json);
  return json;
}

Value GroupJson(const CheckedInput& input, const FindingGroup& group) {
  Value examples = Value::Array();
  for (const Finding& finding : ShownExamples(input, group))
    examples.Push(FindingJson(input, finding));
  return Value::Object({{"rule", group.rule->name},
                        {"severity", Name(group.severity)},
                        {"input", input.name},
                        {"count", group.count},
                        {"examples", examples}});
}

Value InputJson(const CheckedInput& input) {
  const CheckResult& result = input.result;
  Value compatibility = Value::Array();
  for (const Compatibility& row : result.compatibility) compatibility.Push(CompatibilityJson(row));
  const Value mismatches = result.mismatches ? Value::ArrayOf(*result.mismatches) : Value::Array();
  return Value::Object({{"input", input.name},
                        {"verdict", Name(result.verdict())},
                        {"unchecked", Value::ArrayOf(result.Unchecked())},
                        {"decoded_percent", result.ledger.decoded_percent()},
                        {"mismatches", mismatches},
                        {"compat", compatibility}});
}

JunitCase CoverageCase(const CheckResult& result) {
  JunitCase test{.name = "coverage",
                 .message = "part of the input was lost, or nothing in it could be checked",
                 .details = Join(result.Unchecked(), "\n")};
  if (result.verdict() == Verdict::kInconclusive) test.status = JunitCase::Status::kError;
  if (result.has_decoded_too_little()) {
    test.status = JunitCase::Status::kFailed;
    test.message = "too few of the messages were decoded";
  }
  return test;
}

}  // namespace

Verdict OverallVerdict(std::span<const CheckedInput> inputs) {
  Verdict verdict = Verdict::kPass;
  for (const CheckedInput& input : inputs) verdict = std::max(verdict, input.result.verdict());
  return verdict;
}

std::string NeighboursText(const CheckResult& result) {
  std::map<std::string, std::vector<std::string>> by_pair;
  for (const Compatibility& row : result.compatibility) {
    if (row.promised || !IsMisread(row)) continue;
    const std::string pair =
        fmt::format("{} {} does not promise to read {}, and would misread or refuse", row.protocol,
                    row.reader, row.writer);
    by_pair[pair].emplace_back(row.message);
  }
  if (std::ranges::none_of(result.compatibility, IsMisread))
    return "  no neighbouring version misread a message that was compared\n";
  std::string text;
  for (const auto& [pair, messages] : by_pair)
    text += fmt::format("  {}: {}\n", pair, Join(messages));
  return text;
}

std::string CheckText(const CheckedInput& input, Palette palette) {
  const CheckResult& result = input.result;
  std::string text;
  for (const FindingGroup& group : result.findings.groups())
    text += GroupText(input, group, palette) + "\n";

  uint64_t messages = 0;
  std::vector<std::string> outcomes;
  for (const Outcome outcome : kOutcomes) {
    messages += result.count(outcome);
    if (result.count(outcome) > 0)
      outcomes.push_back(fmt::format("{} {}", result.count(outcome), Name(outcome)));
  }
  text +=
      fmt::format("{}: {}: {} and {} in {}{}\n", input.name,
                  palette.Paint(ToneOf(result.verdict()), Name(result.verdict())),
                  Count(result.findings.CountOf(Severity::kError), "error"),
                  Count(result.findings.CountOf(Severity::kWarning), "warning"),
                  Count(messages, "message"), outcomes.empty() ? "" : " (" + Join(outcomes) + ")");
  if (result.mismatches) {
    if (result.mismatches->empty()) text += "  the findings are as expected\n";
    for (const std::string& mismatch : *result.mismatches) text += fmt::format("  {}\n", mismatch);
  }
  for (const std::string& what : result.Unchecked())
    text += fmt::format("  not checked: {}\n", what);
  return text;
}

Value CoverageJson(const Coverage& coverage) {
  Value json = Value::Object();
  for (const Outcome outcome : kOutcomes)
    json.Add(Name(outcome), coverage[static_cast<size_t>(outcome)]);
  return json;
}

Value CheckJson(std::span<const CheckedInput> inputs) {
  Coverage coverage{};
  for (const CheckedInput& input : inputs)
    std::ranges::transform(coverage, input.result.ledger.coverage(), coverage.begin(), std::plus());
  Value counts = Value::Object();
  for (const auto& [name, count] : CountsByRule(inputs)) counts.Add(name, count);

  Value findings = Value::Array();
  Value groups = Value::Array();
  Value summaries = Value::Array();
  for (const CheckedInput& input : inputs) {
    for (const Finding& finding : input.result.findings.listed()) {
      findings.Push(FindingJson(input, finding));
    }
    for (const FindingGroup& group : input.result.findings.groups())
      groups.Push(GroupJson(input, group));
    summaries.Push(InputJson(input));
  }
  return Value::Object({{"verdict", Name(OverallVerdict(inputs))},
                        {"coverage", CoverageJson(coverage)},
                        {"findings", findings},
                        {"groups", groups},
                        {"counts", counts},
                        {"inputs", summaries}});
}

JunitSuite CheckJunit(const CheckedInput& input) {
  const CheckResult& result = input.result;
  JunitSuite suite{input.name};
  for (const Rule* rule : result.rules) {
    JunitCase& test = suite.cases.emplace_back(JunitCase{.name = std::string(rule->name)});
    const std::optional<Severity> severity = result.findings.policy().SeverityOf(*rule);
    const uint64_t count = result.findings.CountOf(*rule);
    if (!severity) test.status = JunitCase::Status::kSkipped;
    if (count > 0 && severity == Severity::kError && !result.mismatches)
      test.status = JunitCase::Status::kFailed;
    test.message =
        severity ? fmt::format("{} ({})", rule->summary, Count(count, "finding")) : "allowed";
    for (const FindingGroup& group : result.findings.groups()) {
      if (group.rule == rule) test.details += GroupText(input, group, Palette());
    }
  }
  using Shown = JunitCase::Status;
  if (result.mismatches) {
    suite.cases.push_back({.name = "expected findings",
                           .status = result.mismatches->empty() ? Shown::kPassed : Shown::kFailed,
                           .message = "the findings are not those expected",
                           .details = Join(*result.mismatches, "\n")});
  }
  suite.cases.push_back(CoverageCase(result));
  return suite;
}

}  // namespace wiretape
