#include "core/protocol/selection.h"

#include <algorithm>

namespace wiretape {

std::optional<Window> Selection::window() const {
  const bool bounded = !records.empty() || earliest.ns != INT64_MIN || latest.ns != INT64_MAX;
  if (!bounded || earliest.after_first_record || latest.after_first_record) return std::nullopt;
  Window window{.first_time_ns = earliest.ns, .last_time_ns = latest.ns};
  if (!records.empty()) {
    window.first_record = std::ranges::min(records).first;
    window.last_record =
        std::ranges::max(records, {}, &std::pair<uint64_t, uint64_t>::second).second;
  }
  return window;
}

bool Selection::MatchesPlace(const Record& record) {
  if (!first_time_ns_ && record.kind != RecordKind::kDamage) first_time_ns_ = record.time_ns;
  const auto absolute = [&](Time time) {
    return Shifted(time.ns, time.after_first_record ? first_time_ns_.value_or(0) : 0);
  };
  const auto holds = [&](auto range) {
    return record.number >= range.first && record.number <= range.second;
  };
  const auto names_link = [&](const std::string& name) {
    return record.link->id == NoLink().id || name == record.link->key ||
           std::ranges::any_of(record.link->ends, [&](const Endpoint& end) {
             return name == end.Label() || name == end.address;
           });
  };
  return record.time_ns >= absolute(earliest) && record.time_ns <= absolute(latest) &&
         (records.empty() || std::ranges::any_of(records, holds)) &&
         (links.empty() || std::ranges::any_of(links, names_link));
}

void Selection::LearnAlias(EntityAlias ids) {
  const auto learn = [&](EntityId given, EntityId other) {
    if (std::ranges::count(entities, given) > 0 && std::ranges::count(other_ids_, other) == 0)
      other_ids_.push_back(other);
  };
  learn(ids.id, ids.alias);
  learn(ids.alias, ids.id);
}

void Selection::Add(Players found) {
  entities.insert(entities.end(), found.entities().begin(), found.entities().end());
  players = std::move(found);
}

bool Selection::MentionsAPlayer(const Codec* codec, const Record& record,
                                const Message& unit) const {
  if (!players || codec == nullptr || !unit.decoded()) return false;
  bool mentions = false;
  codec->ForEachPlayer(record.context(), unit, [&](const PlayerMention& mention) {
    if (players->Has(record, mention)) mentions = true;
  });
  return mentions;
}

bool Selection::MatchesContent(const Codec* codec, const Record& record, const Message& message) {
  if (!entities.empty() && codec != nullptr && message.decoded()) {
    if (const std::optional<EntityAlias> ids = codec->AliasIn(message)) LearnAlias(*ids);
  }
  const auto is_named = [&](const Message& unit) {
    return messages.empty() || std::ranges::count(messages, unit.name()) > 0;
  };
  const auto is_about_the_wanted = [&](const Message& unit) {
    if (!picks_entities()) return true;
    if (names_wanted_kind && names_wanted_kind(record, unit)) return true;
    return std::ranges::find_first_of(unit.entities, entities) != unit.entities.end() ||
           std::ranges::find_first_of(unit.entities, other_ids_) != unit.entities.end() ||
           MentionsAPlayer(codec, record, unit);
  };
  return std::ranges::any_of(message.units(), [&](const Message& unit) {
    return (is_named(unit) || is_named(message)) && is_about_the_wanted(unit);
  });
}

}  // namespace wiretape
