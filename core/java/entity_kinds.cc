#include "core/java/entity_kinds.h"

#include <algorithm>
#include <mutex>
#include <span>

#include "core/base/embedded_file.h"
#include "core/base/text.h"
#include "core/java/codec.h"

namespace wiretape {
std::span<const EmbeddedFile> JavaEntityData();
}

namespace wiretape::java {
namespace {

constexpr std::string_view kEntityClass = "abstract_entity";
constexpr std::string_view kLivingClass = "abstract_living";
constexpr std::string_view kPlayerClass = "player";

// The first version for which the tables have every class. The one before it has the same kinds.
constexpr int kWithEveryClass = 760;

// A class's own indices, which follow those of its parent.
struct Class {
  std::string_view parent;
  std::map<size_t, MetadataIndex> indices;
};

using Classes = std::map<std::string_view, Class>;

// entity_data/README.md describes the columns.
Classes ClassesOf(int version) {
  enum Column : uint8_t { kClass, kParent, kIndex, kName, kType, kFirst, kLast };
  Classes classes;
  for (const EmbeddedFile& file : JavaEntityData()) {
    const std::vector<std::string_view> lines = Split(Trim(file.text), '\n');
    for (const std::string_view line : std::span(lines).subspan(1)) {
      const std::vector<std::string_view> row = Split(line, '\t');
      const VersionRange versions{ParseNumber<int>(row.at(kFirst)).value(),
                                  ParseNumber<int>(row.at(kLast)).value()};
      if (!versions.Contains(version)) continue;
      Class& described = classes[row[kClass]];
      described.parent = row[kParent];
      if (const auto index = ParseNumber<size_t>(row[kIndex]))
        described.indices[*index] = {row[kName], row[kType]};
    }
  }
  return classes;
}

// The class, and then each of its ancestors. Empty if it is not known.
std::vector<Classes::const_iterator> LineageOf(const Classes& classes, std::string_view name) {
  std::vector<Classes::const_iterator> lineage;
  auto ancestor = classes.find(name);
  while (ancestor != classes.end()) {
    lineage.push_back(ancestor);
    ancestor = classes.find(ancestor->second.parent);
  }
  return lineage;
}

EntityKind KindOfClass(const Classes& classes, std::string_view name, std::string_view shown_as) {
  EntityKind kind{.name = shown_as, .is_player = shown_as == kPlayerClass};
  for (const auto& ancestor : LineageOf(classes, name)) {
    for (const auto& [index, meaning] : ancestor->second.indices) {
      kind.indices.resize(std::max(kind.indices.size(), index + 1));
      kind.indices[index] = meaning;
    }
  }
  return kind;
}

// The nearest class of which all versions know the indices.
std::string_view BaseClassOf(const Classes& classes, std::string_view name) {
  for (const auto& ancestor : LineageOf(classes, name)) {
    if (ancestor->first == kPlayerClass || ancestor->first == kLivingClass) return ancestor->first;
  }
  return kEntityClass;
}

}  // namespace

const EntityKinds& EntityKinds::Of(int version) {
  static std::mutex mutex;
  static std::map<int, EntityKinds> by_version;
  const std::scoped_lock lock(mutex);
  return by_version.try_emplace(version, version).first->second;
}

EntityKinds::EntityKinds(int version) {
  const Classes classes = ClassesOf(version);
  entity_ = KindOfClass(classes, kEntityClass, "entity");
  living_ = KindOfClass(classes, kLivingClass, "living entity");
  player_ = KindOfClass(classes, kPlayerClass, kPlayerClass);
  player_.has_every_index = version >= kWithEveryClass && classes.contains(kPlayerClass);

  const schema::Node* types = GetCodec().TypeNamed(version, "EntityType");
  if (types == nullptr) return;
  const Classes later = version < kWithEveryClass ? ClassesOf(kWithEveryClass) : Classes();
  for (const auto& [type, name] : types->names->entries) {
    const bool is_described = version >= kWithEveryClass && classes.contains(name);
    EntityKind& kind = by_type_[type];
    kind = KindOfClass(classes, is_described ? name : BaseClassOf(later, name), name);
    kind.has_every_index = is_described;
  }
}

const EntityKind* EntityKinds::OfType(int64_t type) const {
  const auto found = by_type_.find(type);
  return found != by_type_.end() ? &found->second : nullptr;
}

}  // namespace wiretape::java
