// Rules, and the places where traffic breaks them.
#pragma once

#include <fmt/core.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/codec/codec.h"

namespace wiretape {

enum class Severity : uint8_t { kWarning, kError };

constexpr std::string_view Name(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

// A rule is a constant; its address identifies it.
struct Rule {
  std::string_view name;  // "family/what-is-wrong"
  Severity severity;
  std::string_view summary;
  bool needs_capture_point = false;  // It applies only to traffic captured at its sender.
};

struct Finding {
  const Rule* rule;
  Severity severity;
  std::vector<uint64_t> records;  // The few that prove it, ascending.
  std::optional<EntityId> entity;
  std::string entity_name;  // In decimal, or empty.
  std::string message;      // Safe to print.
};

// How the user wants rules treated.
struct RulePolicy {
  std::map<const Rule*, std::optional<Severity>> overrides;  // Nothing means silenced.
  std::optional<EntityId> only_entity;
  size_t most_per_rule = 100;  // The rest are counted.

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

class Findings {
 public:
  static constexpr size_t kMaxKeys = 100'000;

  explicit Findings(RulePolicy policy) : policy_(std::move(policy)) {}

  // Formats the message only if the finding is listed.
  template <typename... Args>
  void Report(const Codec& codec, const Rule& rule, std::optional<EntityId> entity,
              std::initializer_list<uint64_t> records, fmt::format_string<Args...> format,
              Args&&... args) {
    if (Count(rule, entity))
      List(codec, rule, entity, records, fmt::format(format, std::forward<Args>(args)...));
  }

  // The two halves of Report, for a message that is costly to make. Count says whether to List.
  bool Count(const Rule& rule, std::optional<EntityId> entity);
  void List(const Codec& codec, const Rule& rule, std::optional<EntityId> entity,
            std::vector<uint64_t> records, std::string_view message);

  const RulePolicy& policy() const { return policy_; }

  // In the order in which they became certain.
  const std::vector<Finding>& listed() const { return listed_; }

  // These include findings that are not listed.
  uint64_t CountOf(const Rule& rule) const;
  uint64_t CountOf(Severity severity) const;
  const std::set<FindingKey>& keys() const { return finding_keys_; }

 private:
  RulePolicy policy_;
  std::vector<Finding> listed_;
  std::map<const Rule*, uint64_t> counts_;
  std::set<FindingKey> finding_keys_;
};

}  // namespace wiretape
