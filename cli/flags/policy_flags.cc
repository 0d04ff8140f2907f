#include "cli/flags/policy_flags.h"

#include "conformance/check/rule_catalog.h"

namespace wiretape::cli {

namespace {

// How closely a flag's value names a rule. The closest wins, and --allow wins a tie.
enum class Specificity : uint8_t { kNotNamed, kAllWarnings, kFamily, kOwnName };

Specificity SpecificityOf(std::string_view pattern, const Rule& rule) {
  if (pattern == rule.name) return Specificity::kOwnName;
  return pattern == "warnings" ? Specificity::kAllWarnings : Specificity::kFamily;
}

Result<double> ParsePercent(std::string_view text) {
  const bool has_sign = text.ends_with('%');
  const double percent =
      ParseNumber<double>(text.substr(0, text.find_last_not_of('%') + 1)).value_or(-1);
  const bool is_in_range = percent >= 0 && percent <= 100;
  if (!is_in_range) return Fail("{} is not a percentage from 0 to 100", Quoted(text));
  // Whoever means 90% by 0.9 would get a check that can hardly fail.
  if (!has_sign && percent > 0 && percent <= 1)
    return Fail("{0} may be a fraction or a percentage; write {1:g}% or {0}%", text, 100 * percent);
  return percent;
}

}  // namespace

void PolicyFlags::Declare(Flags& flags) {
  flags.Texts("--deny", "RULE", "Make a rule, a family (epoch/) or all `warnings` an error",
              denied_);
  flags.Texts("--allow", "RULE", "Silence a rule, a family or all `warnings`", allowed_);
  flags.Number("--max-findings",
               "How many to list for each rule; the rest are counted (default: 3 for each cause, "
               "and 100 in JSON)",
               most_per_rule_, 1, 1'000'000);
  flags.Parsed("--min-decoded", "PERCENT",
               "Fail unless this share of the messages is decoded, as in 99.5%",
               [this](const std::string& text) -> Status {
                 const Result<double> percent = ParsePercent(text);
                 if (!percent) return Forward(percent);
                 least_decoded_percent_ = *percent;
                 return {};
               });
}

Result<RulePolicy> PolicyFlags::Policy() const {
  RulePolicy policy{.least_decoded_percent = least_decoded_percent_};
  if (most_per_rule_ > 0) {
    policy.most_per_rule = most_per_rule_;
    policy.examples_per_cause.reset();
  }
  std::map<const Rule*, Specificity> ranks;
  for (const bool deny : {true, false}) {
    for (const std::string& pattern : deny ? denied_ : allowed_) {
      const Result<std::vector<const Rule*>> rules = RulesNamed(protocols_, pattern);
      if (!rules) return Forward(rules, deny ? "--deny" : "--allow");
      for (const Rule* rule : *rules) {
        const Specificity rank = SpecificityOf(pattern, *rule);
        if (rank < ranks[rule]) continue;
        ranks[rule] = rank;
        policy.overrides[rule] = deny ? std::optional(Severity::kError) : std::nullopt;
      }
    }
  }
  return policy;
}

}  // namespace wiretape::cli
