#include "conformance/suite/certificate.h"

#include <fnmatch.h>

#include <algorithm>
#include <numeric>

#include "conformance/suite/suite.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/value/json.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

constexpr size_t kMostShown = 10;      // Failures in the text.
constexpr size_t kMostDetailed = 200;  // Failures in the JSON that have their input and replies.
constexpr size_t kLongestValueShown = 400;

std::string Shortened(const Value& value) {
  const std::string json = ToJson(value);
  return json.size() <= kLongestValueShown ? json
                                           : Printable(json.substr(0, kLongestValueShown)) + "...";
}

std::string_view InWords(OwnResult result) {
  if (result == OwnResult::kUnknown)
    return "whether the protocol's own implementation passes it is not known";
  return result == OwnResult::kFails ? "the protocol's own implementation fails it"
                                     : "the protocol's own implementation passes it";
}

}  // namespace

bool MatchesPattern(std::string_view name, std::string_view pattern) {
  return fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), 0) == 0;
}

Value CaseJson(const Case& test) {
  Value json = Value::Object({{"case", test.name}, {"level", Name(test.grade.level)}});
  if (test.grade.level == Level::kRequired) return json;
  json.Add("why_recommended", test.grade.reason);
  json.Add("own_implementation", Name(test.grade.own_result));
  return json;
}

Certificate::Certificate(const ProtocolList& protocols, Terms terms, std::span<const Case> cases,
                         Run run)
    : terms_(std::move(terms)),
      scope_in_words_(ScopeInWords(protocols, terms_.scope)),
      cases_(cases),
      run_(std::move(run)) {
  categories_.reserve(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    categories_.push_back(CategoryBeforeWaivers(run_.results[i].status, cases[i].grade.level));
  }
  ApplyWaivers();
  for (const Category category : categories_) ++counts_[category];
  waives_a_fault_ = CountRequired(kWaived) + CountBreakdowns(kWaived) > 0;
  FindObjections();
}

Certificate::Category Certificate::CategoryBeforeWaivers(CaseResult::Status status, Level level) {
  if (status == CaseResult::kPassed) return kPassed;
  if (status == CaseResult::kSkipped) return kSkipped;
  if (status == CaseResult::kNotRun) return kNotRun;
  return level == Level::kRequired ? kFailed : kRecommendedFailed;
}

void Certificate::ApplyWaivers() {
  const bool ran_everything = !terms_.is_partial && !Has(categories_, kNotRun);
  for (const std::string& pattern : terms_.known_failures) {
    bool excuses_a_case = false;
    bool names_a_case = false;
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (categories_[i] == kNotRun || !MatchesPattern(cases_[i].name, pattern)) continue;
      if (pattern == cases_[i].name) names_a_case = true;
      if (categories_[i] == kPassed) continue;
      categories_[i] = kWaived;
      excuses_a_case = true;
    }
    // After a part of the suite, a pattern with a wildcard may still excuse a case that was not
    // run.
    if (!excuses_a_case && (ran_everything || names_a_case)) stale_.push_back(Printable(pattern));
  }
}

size_t Certificate::CountRequired(Category category) const {
  size_t count = 0;
  for (size_t i = 0; i < cases_.size(); ++i) {
    if (categories_[i] == category && cases_[i].grade.level == Level::kRequired) ++count;
  }
  return count;
}

size_t Certificate::CountBreakdowns(Category category) const {
  size_t count = 0;
  for (size_t i = 0; i < cases_.size(); ++i) {
    if (categories_[i] == category && run_.results[i].broke_down) ++count;
  }
  return count;
}

void Certificate::FindObjections() {
  if (!run_.trouble.empty()) objections_.push_back(run_.trouble);
  if (counts_[kFailed] > 0)
    objections_.push_back(Count(counts_[kFailed], "required case") + " failed");
  // A recommended case may be answered wrongly or refused, but a peer could send it.
  if (const size_t breakdowns = CountBreakdowns(kRecommendedFailed); breakdowns > 0)
    objections_.push_back("it crashed, hung or broke the protocol on " +
                          Count(breakdowns, "recommended case"));
  const size_t skipped = CountRequired(kSkipped);
  if (skipped > 0) objections_.push_back("it skipped " + Count(skipped, "required case"));
  if (!stale_.empty())
    objections_.push_back("these known failures no longer fail: " + Join(stale_));

  // A run that shows nothing is no pass. A part of the suite may well have no required case.
  const size_t evidence =
      terms_.is_partial ? counts_[kPassed] + counts_[kWaived] : CountRequired(kPassed);
  const bool shows_nothing = evidence == 0 && !terms_.has_evidence_elsewhere;
  if (objections_.empty() && shows_nothing) objections_.emplace_back("no case passed");
}

std::string Certificate::Verdict() const {
  if (!passed()) return "not certified: " + Join(objections_, "; ");
  if (certified()) return "certified for " + Join(scope_in_words_, "; and ");
  if (cases_.empty()) return "the selected cases are all in other shards";
  return terms_.is_partial ? "passed the selected cases, which is no certificate"
                           : "passed apart from its known failures, which is no certificate";
}

std::string Certificate::Rerun(size_t index) const {
  return fmt::format("{} --filter '{}'", terms_.command, cases_[index].name);
}

std::string Certificate::FailureText(size_t index, Palette palette) const {
  const CaseResult& result = run_.results[index];
  const std::string heading = cases_[index].grade.level == Level::kRequired
                                  ? palette.Paint(Tone::kBad, "FAILED")
                                  : palette.Paint(Tone::kDoubt, "recommended, failed:");
  std::string text = fmt::format("{} {}\n  {}\n", heading, cases_[index].name, result.why);
  if (const Grade& grade = cases_[index].grade; grade.level == Level::kRecommended)
    text += fmt::format("  only recommended, as {}; {}\n", grade.reason, InWords(grade.own_result));
  for (const Value& request : result.input.items())
    text += fmt::format("  input     {}\n", Shortened(request));
  return text + fmt::format("  expected  {}\n  actual    {}\n  rerun     {}\n",
                            Shortened(result.expected), Shortened(result.actual), Rerun(index));
}

std::string Certificate::Text(Palette palette) const {
  std::string text;
  size_t failures = 0;
  for (const Category wanted : {kFailed, kRecommendedFailed}) {
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (categories_[i] != wanted) continue;
      if (failures < kMostShown) text += FailureText(i, palette) + "\n";
      ++failures;
    }
  }
  if (failures > kMostShown)
    text += fmt::format("and {} more; --json lists them all\n\n", failures - kMostShown);
  std::vector<std::string> counts;
  for (size_t i = 0; i < kCategoryCount; ++i) {
    if (counts_[i] > 0) counts.push_back(fmt::format("{} {}", counts_[i], kCategoryNames[i]));
  }
  Tone tone = passed() ? Tone::kDoubt : Tone::kBad;
  if (certified()) tone = Tone::kGood;
  return text + fmt::format("suite {} ({}), seed {}: {}: {}\n{}: {}\n", kSuiteVersion,
                            terms_.digest, terms_.seed, Count(cases_.size(), "case"), Join(counts),
                            terms_.scope.name, palette.Paint(tone, Verdict()));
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
                        {"left_out", Value::ArrayOf(terms_.scope.left_out)},
                        {"suite", Value::Object({{"version", kSuiteVersion},
                                                 {"digest", terms_.digest},
                                                 {"wiretape", kVersion}})},
                        {"seed", Value::Wide(terms_.seed)},
                        {"counts", CountsJson(counts_)}});
}

Value Certificate::Entry(size_t index) const {
  Value entry = CaseJson(cases_[index]);
  entry.Add("reason", run_.results[index].why);
  entry.Add("rerun", Rerun(index));
  return entry;
}

Value Certificate::Json() const {
  Value failures = Value::Array();
  Value skips = Value::Array();
  Value waivers = Value::Array();
  for (size_t i = 0; i < cases_.size(); ++i) {
    const Category category = categories_[i];
    if (category == kSkipped) skips.Push(Entry(i));
    if (category == kWaived) waivers.Push(Entry(i));
    if (category != kFailed && category != kRecommendedFailed) continue;
    Value& entry = failures.Push(Entry(i));
    if (failures.size() > kMostDetailed) continue;
    const CaseResult& result = run_.results[i];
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
    Shown status = Shown::kSkipped;
    if (categories_[i] == kPassed) status = Shown::kPassed;
    const bool broke_down = categories_[i] == kRecommendedFailed && run_.results[i].broke_down;
    if (categories_[i] == kFailed || broke_down) status = Shown::kFailed;
    suite.cases.push_back(
        {.name = cases_[i].name,
         .status = status,
         .message = fmt::format("{}: {}", kCategoryNames[categories_[i]], run_.results[i].why),
         .details = failed ? FailureText(i) : ""});
  }
  suite.cases.push_back(
      {"verdict", passed() ? Shown::kPassed : Shown::kFailed, Verdict(), Verdict()});
  return suite;
}

}  // namespace wiretape
