// Rules, and the places where traffic breaks them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/codec/codec.h"
#include "core/names/identity.h"

namespace wiretape {

// An error makes the verdict fail. A warning is only reported.
enum class Severity : uint8_t { kWarning, kError };

constexpr std::string_view Name(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

// A rule is a constant; its address identifies it.
struct Rule {
  std::string_view name;  // "family/what-is-wrong"
  Severity severity;
  std::string_view summary;          // One sentence that says what breaks it, for the user.
  bool needs_capture_point = false;  // It applies only to traffic captured at its sender.
};

// One place where the traffic breaks a rule.
struct Finding {
  const Rule* rule;
  Severity severity;              // The rule's own, unless the policy overrides it.
  std::vector<uint64_t> records;  // The few that prove it, ascending.
  std::optional<EntityId> entity;
  std::string entity_name;           // In decimal, or empty.
  std::string message;               // Safe to print.
  std::optional<Identity> identity;  // Who the entity was then, if that is known.

  // "zombie 11 (Daisy)", or empty if it is about no entity. Safe to print.
  std::string Title() const;
};

// The findings of one rule that have one cause. Their messages differ at most in numbers, in quoted
// text and in which client they name.
struct FindingGroup {
  const Rule* rule;
  Severity severity;
  uint64_t count = 0;
  std::vector<Finding> examples;  // Those that are listed, and at least the policy's first few.
  bool has_mixed_causes = false;  // It takes those of all causes beyond Findings::kMaxCauses.
};

// How the user wants rules treated.
struct RulePolicy {
  std::map<const Rule*, std::optional<Severity>> overrides;  // Nothing means silenced.
  std::optional<EntityId> only_entity;  // If set, every other finding is ignored.
  size_t most_per_rule = 100;           // This many are listed. The rest are only counted.
  // Each cause gets so many examples, however late it first occurs. Nothing means that the examples
  // are just the findings that are listed.
  std::optional<size_t> examples_per_cause = 3;
  double least_decoded_percent = 0;  // An input of which less is decoded fails.

  // Nothing if the rule is silenced.
  std::optional<Severity> SeverityOf(const Rule& rule) const {
    const auto found = overrides.find(&rule);
    return found != overrides.end() ? found->second : rule.severity;
  }
};

// A rule and the entity that breaks it: what stays the same when a trace is cut or merged.
struct FindingKey {
  std::string_view rule;
  std::optional<EntityId> entity;

  auto operator<=>(const FindingKey&) const = default;
};

// Collects what the rules report about one input. Its memory is bounded however many findings there
// are: all are counted, but only the first few of each rule are listed. It is not thread-safe.
class Findings {
 public:
  // keys() stops growing at this size.
  static constexpr size_t kMaxKeys = 100'000;

  // Of one rule.
  static constexpr size_t kMaxCauses = 20;

  // Says who the entity of a finding is, or gives null.
  using Identify = std::function<const Identity*(const Finding& finding)>;

  explicit Findings(RulePolicy policy) : policy_(std::move(policy)) {}

  void set_identify(Identify identify) { identify_ = std::move(identify); }

  // Adds a finding, unless the policy ignores it. `records` may be in any order and may repeat. The
  // message is made safe to print.
  template <typename... Args>
  void Report(const Codec& codec, const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    if (Wants(rule, entity))
      Add(codec, rule, entity, records, fmt::format(format, std::forward<Args>(args)...));
  }

  // The two halves of Report, for a message that is costly to make. Add only what it wants.
  bool Wants(const Rule& rule, std::optional<EntityId> entity) const;
  void Add(const Codec& codec, const Rule& rule, std::optional<EntityId> entity,
           std::vector<uint64_t> records, std::string_view message);

  // Notes that a rule could not judge something, and so may have missed a violation. The verdict
  // can then no longer be a pass. The phrase must not vary with the input, since each one is kept.
  void NoteUnchecked(std::string_view what);

  // The same, for state that a rule dropped to stay within a limit. `what` is a plural phrase, such
  // as "entities of a client, over the limit of 100000".
  void NoteForgotten(std::string_view what);

  // Notes something that the rules leave alone by design. It is listed, and allows a pass.
  void NoteLeftAlone(std::string_view what) { left_alone_.emplace(what); }

  const std::set<std::string, std::less<>>& unchecked() const { return unchecked_; }
  const std::set<std::string>& left_alone() const { return left_alone_; }

  const RulePolicy& policy() const { return policy_; }

  // In the order in which they became certain.
  const std::vector<Finding>& listed() const { return listed_; }

  // These include findings that are not listed. The groups are in the order of their first.
  const std::vector<FindingGroup>& groups() const { return groups_; }
  uint64_t CountOf(const Rule& rule) const;
  uint64_t CountOf(Severity severity) const;
  const std::set<FindingKey>& keys() const { return finding_keys_; }

 private:
  FindingGroup& GroupOf(const Rule& rule, std::string_view message);

  RulePolicy policy_;
  Identify identify_;
  std::vector<FindingGroup> groups_;
  std::map<const Rule*, std::map<std::string, size_t>> group_indexes_;  // By rule and cause.
  std::vector<Finding> listed_;
  std::map<const Rule*, uint64_t> counts_;
  std::set<FindingKey> finding_keys_;
  std::set<std::string, std::less<>> unchecked_;
  std::set<std::string> left_alone_;
};

}  // namespace wiretape
