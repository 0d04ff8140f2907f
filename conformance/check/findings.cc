#include "conformance/check/findings.h"

#include <algorithm>
#include <cctype>

#include "core/base/text.h"

namespace wiretape {
namespace {

bool IsInWord(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == ':' || c == '.' ||
         c == '-';
}

// In decimal or in hex, and perhaps with the punctuation that follows it.
bool IsNumeral(std::string_view word) {
  return word.find_first_of("0123456789") != word.npos &&
         word.find_first_not_of("0123456789abcdefx.-:") == word.npos;
}

// How much of the start of the text is one word, one quotation, or one other character.
size_t SizeOfToken(std::string_view text) {
  if (text.starts_with('"')) return std::min(text.find('"', 1), text.size() - 1) + 1;
  if (text.starts_with("client:")) return std::min(text.find(' '), text.size());
  const auto end = std::ranges::find_if_not(text, IsInWord);
  return std::max<size_t>(end - text.begin(), 1);
}

// The message without what varies between the findings of one cause. A server's or a worker's name
// stays, since it says whose fault it is.
std::string CauseIn(std::string_view message) {
  std::string cause;
  while (!message.empty()) {
    const std::string_view token = message.substr(0, SizeOfToken(message));
    message.remove_prefix(token.size());
    const bool varies = token.starts_with('"') || token.starts_with("client:") || IsNumeral(token);
    cause += varies ? "#" : token;
  }
  return cause;
}

}  // namespace

std::string Finding::Title() const {
  if (!entity) return "";
  return TitleOf(identity ? &*identity : nullptr, entity_name);
}

bool Findings::Wants(const Rule& rule, std::optional<EntityId> entity) const {
  return policy_.SeverityOf(rule) && (!policy_.only_entity || policy_.only_entity == entity);
}

FindingGroup& Findings::GroupOf(const Rule& rule, std::string_view message) {
  std::map<std::string, size_t>& indexes = group_indexes_[&rule];
  std::string cause = CauseIn(message);
  const bool is_beyond_limit = indexes.size() >= kMaxCauses && !indexes.contains(cause);
  if (is_beyond_limit) cause.clear();
  const auto [entry, is_new] = indexes.try_emplace(std::move(cause), groups_.size());
  if (is_new) {
    groups_.push_back({.rule = &rule,
                       .severity = *policy_.SeverityOf(rule),
                       .has_mixed_causes = is_beyond_limit});
  }
  return groups_[entry->second];
}

void Findings::Add(const Codec& codec, const Rule& rule, std::optional<EntityId> entity,
                   std::vector<uint64_t> records, std::string_view message) {
  if (finding_keys_.size() < kMaxKeys) finding_keys_.insert({rule.name, entity});
  uint64_t& count = counts_[&rule];
  ++count;
  FindingGroup& group = GroupOf(rule, message);
  ++group.count;
  const bool is_listed = count <= policy_.most_per_rule;
  if (!is_listed && group.count > policy_.examples_per_cause.value_or(0)) return;

  std::ranges::sort(records);
  records.erase(std::ranges::unique(records).begin(), records.end());
  Finding finding{.rule = &rule,
                  .severity = group.severity,
                  .records = std::move(records),
                  .entity = entity,
                  .entity_name = entity ? codec.EntityName(*entity) : "",
                  .message = Printable(message)};
  const Identity* identity = entity && identify_ ? identify_(finding) : nullptr;
  if (identity != nullptr) finding.identity = *identity;
  if (is_listed) listed_.push_back(finding);
  group.examples.push_back(std::move(finding));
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
