#include "core/names/message_text.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/value/field_path.h"
#include "core/value/summary.h"

namespace wiretape {
namespace {

// Real entities have under 150.
constexpr size_t kMostPropertiesShown = 200;

// Summarize shows it whole and without quotes, so it must be safe to print.
Value Verbatim(std::string words) { return {std::move(words), Value::Style::kNumber}; }

void AddRemark(Value& field, std::string_view remark) {
  if (!remark.empty()) field = Verbatim(fmt::format("{} ({})", SummarizeValue(field), remark));
}

void NameEntity(Value& field, const EntityField& entity) {
  const Identity* identity = entity.ref.identity;
  // A summary gives a blob only by its size.
  if (field.style() == Value::Style::kHex) field = Verbatim(entity.id);
  if (identity == nullptr) return;
  if (entity.ref.is_alias) {
    AddRemark(field, entity.Title());
  } else if (identity->has_named_kind()) {
    field = Verbatim(entity.Title());
  } else {
    AddRemark(field, NamesOf(*identity));
  }
}

bool IsAtTheTop(std::string_view path) { return path.find_first_of(".[") == path.npos; }

// The subject, if its title is to open the line.
const EntityField* Titled(const Explanation& explanation, bool has_properties) {
  if (!explanation.subject) return nullptr;
  const EntityField& subject = explanation.entities[*explanation.subject];
  const Identity* identity = subject.ref.identity;
  const bool has_kind = identity != nullptr && identity->has_named_kind();
  return IsAtTheTop(subject.path) && (has_kind || has_properties) ? &subject : nullptr;
}

// Summarize leaves out a member that is null.
void ApplyGloss(const Gloss& gloss, bool has_title, Value& fields) {
  if (gloss.role == Gloss::Role::kProperty) {
    const std::string_view list =
        std::string_view(gloss.path).substr(0, gloss.path.find_first_of(".["));
    if (Value* all = fields.Find(list)) *all = Value();
    return;
  }
  Value* field = FindAtPath(fields, gloss.path);
  if (field == nullptr) return;
  if (gloss.role == Gloss::Role::kText) *field = gloss.value;
  if (gloss.role == Gloss::Role::kRemark) AddRemark(*field, gloss.InWords());
  if (gloss.role == Gloss::Role::kInTitle && has_title) *field = Value();
}

// If the entity is in a list of entries, the others there are only counted.
void KeepOnly(EntityId entity, const Explanation& explanation, Value& fields) {
  const auto own = std::ranges::find(explanation.entities, entity,
                                     [](const EntityField& field) { return field.ref.id; });
  if (own == explanation.entities.end()) return;
  const std::string_view item = EnclosingItem(own->path);
  const Value* entry = FindAtPath(fields, item);
  if (item.empty() || entry == nullptr || !entry->is_object()) return;
  Value* list = FindAtPath(fields, item.substr(0, item.rfind('[')));
  Value kept = Value::Array({*entry});
  if (list->size() > 1) kept.Push(Verbatim(fmt::format("+{}", list->size() - 1)));
  *list = std::move(kept);
}

std::string InWords(Value fields, const Explanation& explanation, std::optional<EntityId> only) {
  std::vector<std::string> properties = explanation.Properties();
  if (properties.size() > kMostPropertiesShown) {
    properties[kMostPropertiesShown] =
        fmt::format("and {} more", properties.size() - kMostPropertiesShown);
    properties.resize(kMostPropertiesShown + 1);
  }
  const EntityField* titled = Titled(explanation, !properties.empty());
  for (const EntityField& entity : explanation.entities) {
    Value* field = entity.path.empty() ? nullptr : FindAtPath(fields, entity.path);
    if (field == nullptr) continue;
    const bool is_in_title =
        titled != nullptr && entity.ref.id == titled->ref.id && IsAtTheTop(entity.path);
    // Another field of equal value, such as the vehicle of one that rides itself, must still show.
    const bool is_own_id = &entity == titled || (is_in_title && titled->ref.is_alias);
    if (!is_own_id) NameEntity(*field, entity);
    if (is_own_id && !entity.ref.is_alias) *field = Value();
  }
  for (const Gloss& gloss : explanation.glosses) ApplyGloss(gloss, titled != nullptr, fields);
  if (only) KeepOnly(*only, explanation, fields);

  if (titled != nullptr) properties.insert(properties.begin(), titled->Title());
  if (std::string rest = Summarize(fields); !rest.empty()) properties.push_back(std::move(rest));
  return Join(properties);
}

std::string UnitInWords(Directory& directory, const Record& record, const Message& unit,
                        const Inspection& inspection, std::optional<EntityId> only) {
  std::vector<std::string> words;
  if (inspection.type != nullptr) words.emplace_back(inspection.type->name);
  const Explanation explanation = ExplainMessage(directory, record, unit, inspection);
  if (std::string fields = InWords(inspection.fields, explanation, only); !fields.empty())
    words.push_back(std::move(fields));
  if (!inspection.game.is_null())
    words.push_back(fmt::format("game={{{}}}", Summarize(inspection.game)));
  if (inspection.fields.is_null() && !unit.bytes.empty())
    words.push_back(fmt::format("<{}>", Count(unit.bytes.size(), "byte")));
  if (!inspection.tail.empty())
    words.push_back(fmt::format("tail=<{}>", Count(inspection.tail.size(), "byte")));
  if (inspection.outcome != Outcome::kOk) {
    words.push_back(fmt::format("({}: {})", Name(inspection.outcome),
                                Printable(inspection.problem.ToString())));
  }
  return Join(words, " ");
}

}  // namespace

std::string FieldsInWords(Value fields, const Explanation& explanation) {
  return InWords(std::move(fields), explanation, std::nullopt);
}

std::string MessageInWords(Directory& directory, const Record& record, const Message& message,
                           const Inspection& inspection, std::optional<EntityId> only) {
  if (inspection.parts.empty()) return UnitInWords(directory, record, message, inspection, only);
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(message.parts.size(), inspection.parts.size()); ++i) {
    if (only && !message.parts[i].Names(*only)) continue;
    parts.push_back(UnitInWords(directory, record, message.parts[i], inspection.parts[i], only));
  }
  return fmt::format("{} [{}]{}", message.name(), Join(parts, "; "),
                     inspection.outcome == Outcome::kMalformed ? " (malformed)" : "");
}

}  // namespace wiretape
