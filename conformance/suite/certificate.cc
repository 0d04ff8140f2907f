#include "conformance/suite/certificate.h"

#include <fnmatch.h>

#include <numeric>

#include "conformance/suite/suite.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/value/json.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

constexpr size_t kMostShown = 10;
constexpr size_t kMostDetailed = 200;
constexpr size_t kLongestValueShown = 400;

std::string Shortened(const Value& value) {
  const std::string json = ToJson(value);
  return json.size() <= kLongestValueShown ? json
                                           : Printable(json.substr(0, kLongestValueShown)) + "...";
}

}  // namespace

bool MatchesPattern(std::string_view name, std::string_view pattern) {
  return fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), 0) == 0;
}

Certificate::Certificate(const ProtocolList& protocols, Terms terms, std::span<const Case> cases,
                         Run run)
    : terms_(std::move(terms)),
      scope_in_words_(ScopeInWords(protocols, terms_.scope)),
      cases_(cases),
      run_(std::move(run)) {
  const std::vector<std::string>& patterns = terms_.known_failures;
  std::vector<bool> needed(patterns.size());
  std::vector<bool> tried(patterns.size());
  size_t required_passed = 0;
  size_t required_skipped = 0;
  for (size_t i = 0; i < cases.size(); ++i) {
    const CaseResult::Status status = run_.results[i].status;
    const bool required = cases[i].level == Level::kRequired;
    Category verdict = status == CaseResult::kPassed    ? kPassed
                       : status == CaseResult::kSkipped ? kSkipped
                       : status == CaseResult::kNotRun  ? kNotRun
                       : required                       ? kFailed
                                                        : kRecommendedFailed;
    for (size_t p = 0; p < patterns.size() && status != CaseResult::kNotRun; ++p) {
      if (!MatchesPattern(cases[i].name, patterns[p])) continue;
      // A part of the suite can show only that the name of one case is stale.
      tried[p] = tried[p] || patterns[p] == cases[i].name;
      if (status == CaseResult::kPassed) continue;
      needed[p] = true;
      verdict = kWaived;
    }
    waives_required_ = waives_required_ || (verdict == kWaived && required);
    required_passed += required && verdict == kPassed ? 1 : 0;
    required_skipped += required && verdict == kSkipped ? 1 : 0;
    ++counts_[categories_.emplace_back(verdict)];
  }
  for (size_t p = 0; p < patterns.size(); ++p) {
    if (!needed[p] && (tried[p] || (!terms_.is_partial && counts_[kNotRun] == 0)))
      stale_.push_back(Printable(patterns[p]));
  }

  if (!run_.trouble.empty()) objections_.push_back(run_.trouble);
  if (counts_[kFailed] > 0)
    objections_.push_back(Count(counts_[kFailed], "required case") + " failed");
  if (required_skipped > 0)
    objections_.push_back("it skipped " + Count(required_skipped, "required case"));
  if (!stale_.empty())
    objections_.push_back("these known failures no longer fail: " + Join(stale_));
  if (objections_.empty() &&
      (terms_.is_partial ? counts_[kPassed] + counts_[kWaived] : required_passed) == 0)
    objections_.emplace_back("no case passed");
}

std::string Certificate::Verdict() const {
  if (!passed()) return "not certified: " + Join(objections_, "; ");
  if (certified()) return "certified for " + Join(scope_in_words_, "; and ");
  return terms_.is_partial ? "passed the selected cases, which is no certificate"
                           : "passed apart from its known failures, which is no certificate";
}

std::string Certificate::Rerun(size_t index) const {
  return fmt::format("{} --filter '{}'", terms_.command, cases_[index].name);
}

std::string Certificate::FailureText(size_t index) const {
  const CaseResult& result = run_.results[index];
  std::string text = fmt::format(
      "{} {}\n  {}\n", cases_[index].level == Level::kRequired ? "FAILED" : "recommended, failed:",
      cases_[index].name, result.why);
  for (const Value& request : result.input.items())
    text += fmt::format("  input     {}\n", Shortened(request));
  return text + fmt::format("  expected  {}\n  actual    {}\n  rerun     {}\n",
                            Shortened(result.expected), Shortened(result.actual), Rerun(index));
}

std::string Certificate::Text() const {
  std::string text;
  size_t shown = 0;
  for (const Category wanted : {kFailed, kRecommendedFailed}) {
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (categories_[i] == wanted && shown++ < kMostShown) text += FailureText(i) + "\n";
    }
  }
  if (shown > kMostShown)
    text += fmt::format("and {} more; --json lists them all\n\n", shown - kMostShown);
  std::vector<std::string> counts;
  for (size_t i = 0; i < kCategoryCount; ++i) {
    if (counts_[i] > 0) counts.push_back(fmt::format("{} {}", counts_[i], kCategoryNames[i]));
  }
  return text + fmt::format("suite {} ({}), seed {}: {}: {}\n{}: {}\n", kSuiteVersion,
                            SuiteDigest(), terms_.seed, Count(cases_.size(), "case"), Join(counts),
                            terms_.scope.name, Verdict());
}

Value Certificate::CountsJson(const Counts& counts) {
  Value json = Value::Object({{"cases", std::reduce(counts.begin(), counts.end())}});
  for (size_t i = 0; i < kCategoryCount; ++i) json.Add(kCategoryNames[i], counts[i]);
  return json;
}

Value Certificate::Summary() const {
  return Value::Object({{"certified", certified()},
                        {"passed", passed()},
                        {"verdict", Verdict()},
                        {"testee", terms_.scope.name},
                        {"scope", GreetingOf(terms_.scope)["protocols"]},
                        {"suite", Value::Object({{"version", kSuiteVersion},
                                                 {"digest", SuiteDigest()},
                                                 {"wiretape", kVersion}})},
                        {"seed", Value::Wide(terms_.seed)},
                        {"counts", CountsJson(counts_)}});
}

Value Certificate::Entry(size_t index) const {
  return Value::Object({{"case", cases_[index].name},
                        {"level", Name(cases_[index].level)},
                        {"reason", run_.results[index].why},
                        {"rerun", Rerun(index)}});
}

Value Certificate::Json() const {
  Value failures = Value::Array();
  Value skips = Value::Array();
  Value waivers = Value::Array();
  for (size_t i = 0; i < cases_.size(); ++i) {
    if (categories_[i] == kPassed || categories_[i] == kNotRun) continue;
    const CaseResult& result = run_.results[i];
    Value& list = categories_[i] == kSkipped  ? skips
                  : categories_[i] == kWaived ? waivers
                                              : failures;
    Value& entry = list.Push(Entry(i));
    if (&list != &failures || list.size() > kMostDetailed) continue;
    entry.Add("input", result.input);
    entry.Add("expected", result.expected);
    entry.Add("actual", result.actual);
  }
  Value json = Summary();
  json.Add("failures", std::move(failures));
  json.Add("skips", std::move(skips));
  json.Add("waivers", std::move(waivers));
  json.Add("stale_waivers", Value::ArrayOf(stale_));
  return json;
}

JunitSuite Certificate::Junit() const {
  using Shown = JunitCase::Status;
  JunitSuite suite{terms_.scope.name};
  for (size_t i = 0; i < cases_.size(); ++i) {
    const bool failed = run_.results[i].status == CaseResult::kFailed;
    suite.cases.push_back(
        {cases_[i].name,
         categories_[i] == kPassed   ? Shown::kPassed
         : categories_[i] == kFailed ? Shown::kFailed
                                     : Shown::kSkipped,
         fmt::format("{}: {}", kCategoryNames[categories_[i]], run_.results[i].why),
         failed ? FailureText(i) : ""});
  }
  suite.cases.push_back(
      {"verdict", passed() ? Shown::kPassed : Shown::kFailed, Verdict(), Verdict()});
  return suite;
}

}  // namespace wiretape
