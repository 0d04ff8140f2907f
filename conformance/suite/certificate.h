// The verdict on a run of the suite, for people, for scripts and for CI.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/report/junit.h"
#include "conformance/suite/runner.h"
#include "core/base/palette.h"

namespace wiretape {

// Whether a case's name matches: the whole of a shell pattern. A "*" stands for anything, even a
// "/".
bool MatchesPattern(std::string_view name, std::string_view pattern);

// A case's name and level, and for a recommended one `why_recommended` and `own_implementation`.
Value CaseJson(const Case& test);

// Sorts the results of a run, and says what they prove.
class Certificate {
 public:
  // What was asked for.
  struct Terms {
    Scope scope;
    uint64_t seed = 0;
    bool is_partial = false;                  // Filtered or sharded.
    std::vector<std::string> known_failures;  // Patterns of the cases whose failure is waived.
    std::string command;                      // Reruns a case, given --filter.
    std::string digest;                       // Of the whole suite for the scope and the seed.

    // It is a shard, and another will fail unless it shows what the selected cases are worth.
    bool has_evidence_elsewhere = false;
  };

  // `run` has a result for each of the cases, which must outlive the certificate.
  Certificate(const ProtocolList& protocols, Terms terms, std::span<const Case> cases, Run run);

  // Every required case that was selected passed or is waived, the testee broke down on no other,
  // and no waiver is stale. A waiver is stale if it excuses nothing, so that a list of known
  // failures shrinks as they are fixed.
  bool passed() const { return objections_.empty(); }

  // It passed the whole suite for its scope, with no required case and no breakdown waived.
  bool certified() const { return passed() && !terms_.is_partial && !waives_a_fault_; }

  // The first few failures, each with the command that reruns it, and then the counts and the
  // verdict.
  std::string Text(Palette palette = {}) const;

  // What `certify --json` prints. It lists every case that failed, was skipped or was waived.
  Value Json() const;

  // For RenderPage, and of a bounded size. report/page/certificate.js describes it.
  Value PageJson() const;

  // One test for each case, and one for the verdict. Only a failed required case or a breakdown
  // shows as a failure.
  JunitSuite Junit() const;

 private:
  // Each case is counted in one of these. kFailed is for required cases.
  enum Category : uint8_t {
    kPassed,
    kFailed,
    kRecommendedFailed,
    kWaived,
    kSkipped,
    kNotRun,
    kCategoryCount
  };

  using Counts = std::array<size_t, kCategoryCount>;
  static constexpr auto kCategoryNames = std::to_array<std::string_view>(
      {"passed", "failed", "recommended_failed", "waived", "skipped", "not_run"});

  static Category CategoryBeforeWaivers(CaseResult::Status status, Level level);
  void ApplyWaivers();
  void FindObjections();
  size_t CountRequired(Category category) const;
  size_t CountBreakdowns(Category category) const;

  static Value CountsJson(const Counts& counts);
  Value Summary() const;
  Value Entry(size_t index) const;
  std::string Verdict() const;
  std::string FailureText(size_t index, Palette palette = {}) const;
  std::string Rerun(size_t index) const;

  Terms terms_;
  std::vector<std::string> scope_in_words_;
  std::span<const Case> cases_;
  Run run_;
  std::vector<Category> categories_;  // One for each case.
  Counts counts_{};
  std::vector<std::string> stale_;       // The waivers that excuse nothing.
  std::vector<std::string> objections_;  // Why it did not pass.
  bool waives_a_fault_ = false;
};

}  // namespace wiretape
