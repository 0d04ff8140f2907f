// The verdict on a run of the suite, for people, for scripts and for CI.
#pragma once

#include "conformance/report/junit.h"
#include "conformance/suite/runner.h"

namespace wiretape {

// Whether a case's name matches: "*" stands for anything.
bool MatchesPattern(std::string_view name, std::string_view pattern);

class Certificate {
 public:
  struct Terms {
    Scope scope;
    uint64_t seed = 0;
    bool is_partial = false;                  // Filtered or sharded.
    std::vector<std::string> known_failures;  // Patterns.
    std::string command;                      // Reruns a case, given --filter.
  };

  Certificate(const ProtocolList& protocols, Terms terms, std::span<const Case> cases, Run run);

  // Every required case that was selected passed or is waived, and no waiver is stale.
  bool passed() const { return objections_.empty(); }

  // It passed the whole suite for its scope, with no required case waived.
  bool certified() const { return passed() && !terms_.is_partial && !waives_required_; }

  std::string Text() const;
  Value Json() const;
  Value PageJson() const;
  JunitSuite Junit() const;

 private:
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

  static Value CountsJson(const Counts& counts);
  Value Summary() const;
  Value Entry(size_t index) const;
  std::string Verdict() const;
  std::string FailureText(size_t index) const;
  std::string Rerun(size_t index) const;

  Terms terms_;
  std::vector<std::string> scope_in_words_;
  std::span<const Case> cases_;
  Run run_;
  std::vector<Category> categories_;
  Counts counts_{};
  std::vector<std::string> stale_;
  std::vector<std::string> objections_;
  bool waives_required_ = false;
};

}  // namespace wiretape
