#include "core/protocol/selection.h"

#include <algorithm>

#include "core/protocol/codecs.h"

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

bool Selection::MatchesContent(const Record& record, const Message& message) {
  const auto aliases = entities.empty() || !message.decoded()
                           ? std::nullopt
                           : FindCodec(record.link->protocol)->AliasesIn(message);
  for (int i = 0; aliases && i < 2; ++i) {
    if (std::ranges::count(entities, (*aliases)[i]) > 0 &&
        std::ranges::count(entities, (*aliases)[1 - i]) == 0)
      entities.push_back((*aliases)[1 - i]);
  }
  const auto is_named = [&](const Message& unit) {
    return messages.empty() || std::ranges::count(messages, unit.name()) > 0;
  };
  return std::ranges::any_of(message.units(), [&](const Message& unit) {
    return (is_named(unit) || is_named(message)) &&
           (entities.empty() ||
            std::ranges::find_first_of(unit.entities, entities) != unit.entities.end());
  });
}

}  // namespace wiretape
