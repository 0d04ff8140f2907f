#include "core/names/naming.h"

#include "core/base/text.h"
#include "core/value/summary.h"

namespace wiretape {
namespace {

std::string KindIn(const Codec& codec, const Value& spawn) {
  for (const std::string_view name : codec.traits().title_fields) {
    const Value& field = spawn[name];
    if (field.is_number()) return fmt::format("{} {}", name, field.integer());
    if (field.style() == Value::Style::kNumber) return fmt::format("{} {}", name, field.text());
    if (!field.text().empty()) return field.text();
  }
  return "";
}

}  // namespace

std::string Gloss::InWords() const {
  if (role == Role::kText) return SummarizeValue(value);
  if (role != Role::kProperty) return Printable(value.text());
  // "index 40" is no adjective.
  const bool is_word = !name.contains(' ');
  if (is_word && value.kind() == Value::Kind::kBoolean) return value.flag() ? name : "not " + name;
  if (is_word && value.is_null()) return "no " + name;
  return name + " " + SummarizeValue(value);
}

const Naming& Naming::Of(const Protocol& protocol) {
  static const Naming kByMarks;
  return protocol.naming != nullptr ? *protocol.naming : kByMarks;
}

void Naming::Note(const Protocol& protocol, const Record& record, const Message& unit,
                  Roster& roster) const {
  const Codec& codec = protocol.codec;
  if (codec.traits().title_fields.empty()) return;
  if (unit.type->mark == MessageMark::kRemove) EndAll(unit, roster);
  const std::optional<EntityId> subject = unit.subject();
  if (unit.type->mark != MessageMark::kSpawn || !subject) return;
  roster.Spawn(*subject,
               {.kind = KindIn(codec, codec.Inspect(record.context(), unit.bytes).fields)});
}

void Naming::Explain(const Explained& /*explained*/, Roster& /*roster*/,
                     Glosses& /*glosses*/) const {}

void Naming::EndAll(const Message& unit, Roster& roster) const {
  for (size_t i = 0; i < unit.entities.size(); ++i) {
    if (const std::optional<EntityId> id = roster.OwnId(unit.entities[i], SortOfId(unit, i)))
      roster.End(*id);
  }
}

}  // namespace wiretape
