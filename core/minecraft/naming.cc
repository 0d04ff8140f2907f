#include "core/minecraft/naming.h"

#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/codec/decoded_fields.h"
#include "core/value/field_path.h"

namespace wiretape::minecraft {
namespace {

bool HasNamedKind(const Identity* entity) { return entity != nullptr && entity->has_named_kind(); }

}  // namespace

Value FlagsInWords(uint64_t word, std::span<const std::string_view> names, size_t first) {
  std::vector<std::string> set;
  for (size_t bit = 0; bit < 64; ++bit) {
    if ((word >> bit & 1) == 0) continue;
    const size_t flag = first + bit;
    const bool has_name = flag < names.size() && !names[flag].empty();
    set.push_back(has_name ? std::string(names[flag]) : fmt::format("bit{}", flag));
  }
  // The words are ours, so unlike text from the wire they are shown whole and without quotes.
  return {set.empty() ? "none" : Join(set, "|"), Value::Style::kNumber};
}

std::string WithoutFormatting(std::string_view text) {
  constexpr std::string_view kSectionSign = "\u00a7";
  std::string plain;
  while (true) {
    const size_t code = text.find(kSectionSign);
    plain.append(text.substr(0, code));
    if (code == text.npos) return plain;
    text.remove_prefix(code + kSectionSign.size());
    if (!text.empty()) TakeCharacter(text);
  }
}

void NameIfPlayer(EntityId alias, std::string_view name, Roster& roster) {
  const std::optional<EntityId> id = roster.OwnId(alias, IdSort::kAlias);
  const Identity* known = id ? roster.Find(*id) : nullptr;
  if (id && known != nullptr && known->kind == kPlayerKind) roster.Rename(*id, name);
}

void EditionNaming::Explain(const Explained& explained, Roster& /*roster*/,
                            Glosses& glosses) const {
  if (explained.message.empty()) {
    ExplainState(explained, glosses);
  } else {
    ExplainPacket(explained, glosses);
  }
}

bool EditionNaming::HasPropertiesOrTexts(Context context, const Message& unit) const {
  return HasList(context, unit, spelling_.metadata);
}

std::string_view EditionNaming::NameOfKey(int version, const Identity* entity,
                                          std::string_view list, int64_t key) const {
  if (list != spelling_.metadata && list != "metadata") return "";
  return PropertyOf(version, entity, {key, "", Value()}).name;
}

void EditionNaming::ExplainPacket(const Explained& explained, Glosses& glosses) const {
  if (HasNamedKind(explained.subject) && StatesKind(explained.message))
    glosses.push_back(
        {Gloss::Role::kInTitle, std::string(spelling_.kind), explained.subject->kind});
  const Value& list = explained.fields[spelling_.metadata];
  if (!list.is_array()) return;
  for (size_t i = 0; i < list.size(); ++i) {
    const Value& item = list.items()[i];
    const Value* value = item.Find("value");
    // Other packets have lists of that name too, and a malformed one may end within an entry.
    if (!item[spelling_.key].is_number() || value == nullptr) continue;
    const Entry entry{item[spelling_.key].integer(), item["type"].text(), *value};
    glosses.push_back(GlossOf(explained, ItemPath(spelling_.metadata, i), entry));
  }
}

void EditionNaming::ExplainState(const Explained& explained, Glosses& glosses) const {
  const Value& entity = explained.fields;
  if (HasNamedKind(explained.subject))
    glosses.push_back({Gloss::Role::kInTitle, "type", explained.subject->kind});
  if (entity["unique_id"] == entity["id"]) glosses.push_back({Gloss::Role::kInTitle, "unique_id"});
  const Value& metadata = entity["metadata"];
  for (size_t i = 0; i < metadata.keys().size(); ++i) {
    const std::string& key = metadata.keys()[i];
    const Entry entry{ParseNumber<int64_t>(key).value_or(-1), "", metadata.items()[i]};
    glosses.push_back(GlossOf(explained, MemberPath("metadata", key), entry));
  }
}

Gloss EditionNaming::GlossOf(const Explained& explained, std::string path,
                             const Entry& entry) const {
  Property property = PropertyOf(explained.context.version, explained.subject, entry);
  const bool repeats_title = explained.message.empty() && property.is_name_tag &&
                             HasNamedKind(explained.subject) &&
                             property.value.text() == explained.subject->name;
  const bool is_known = !property.name.empty();
  std::string name =
      is_known ? std::string(property.name) : fmt::format("{} {}", spelling_.key, entry.key);
  // Where the name does not tell the type, the packet's own word for it must show.
  if (!entry.type.empty() && (!is_known || property.has_wrong_type))
    name += fmt::format(" (sent as {})", entry.type);
  return {Gloss::Role::kProperty, std::move(path), std::move(property.value), std::move(name),
          repeats_title};
}

}  // namespace wiretape::minecraft
