#include "conformance/check/findings.h"

#include <algorithm>

#include "core/base/text.h"

namespace wiretape {

bool Findings::Count(const Rule& rule, std::optional<EntityId> entity) {
  if (!policy_.SeverityOf(rule)) return false;
  if (policy_.only_entity && policy_.only_entity != entity) return false;
  if (finding_keys_.size() < kMaxKeys) finding_keys_.insert({rule.name, entity});
  uint64_t& count = counts_[&rule];
  ++count;
  return count <= policy_.most_per_rule;
}

void Findings::List(const Codec& codec, const Rule& rule, std::optional<EntityId> entity,
                    std::vector<uint64_t> records, std::string_view message) {
  std::ranges::sort(records);
  records.erase(std::ranges::unique(records).begin(), records.end());
  listed_.push_back({.rule = &rule,
                     .severity = *policy_.SeverityOf(rule),
                     .records = std::move(records),
                     .entity = entity,
                     .entity_name = entity ? codec.EntityName(*entity) : "",
                     .message = Printable(message)});
}

void Findings::NoteUnchecked(std::string_view what) {
  // A rule may call this for every message, so a repeat must not allocate.
  if (!unchecked_.contains(what)) unchecked_.emplace(what);
}

void Findings::NoteForgotten(std::string_view what) {
  NoteUnchecked(fmt::format("{}, which the rules had to forget", what));
}

uint64_t Findings::CountOf(const Rule& rule) const {
  const auto found = counts_.find(&rule);
  return found != counts_.end() ? found->second : 0;
}

uint64_t Findings::CountOf(Severity severity) const {
  uint64_t total = 0;
  for (const auto& [rule, count] : counts_) {
    if (policy_.SeverityOf(*rule) == severity) total += count;
  }
  return total;
}

}  // namespace wiretape
