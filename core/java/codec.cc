#include "core/java/codec.h"

#include "core/java/tables.h"
#include "core/minecraft/flag_names.h"
#include "core/minecraft/shape.h"

namespace wiretape::java {
namespace {

using minecraft::Fields;

constexpr size_t kPhases = static_cast<size_t>(Phase::kConfiguration) + 1;

size_t ColumnOf(int version) { return std::ranges::find(kVersions, version) - kVersions.begin(); }

// One packet does not tell the entity's class, so only the indices that all share get a name.
Value Label(const Fields& record) {
  constexpr auto kFlags = std::to_array<std::string_view>(
      {"burning", "crouching", "", "sprinting", "swimming", "invisible", "glowing", "gliding"});
  static const std::vector<std::string_view> kPoses = Split(
      "standing gliding sleeping swimming spin_attack crouching long_jump dying croaking tongue "
      "sitting "
      "roaring sniffing emerging digging sliding shooting inhaling",
      ' ');
  if (!record["index"]) return {};
  const int64_t index = record["index"].integer();
  const int64_t value = record["value"].integer();
  const std::string_view type = record["type"].tag_name();
  if (type == "pose" && value >= 0 && value < std::ssize(kPoses))
    return minecraft::LabelValue(fmt::format("pose:{}", kPoses[value]));
  for (const int version : kVersions) {
    const IndexInfo info = DescribeIndex(version, Lineage::kEntity, index);
    if (info.type != type) continue;
    return minecraft::LabelValue(
        std::string(info.name) +
        (index == 0 ? ":" + minecraft::FlagNames(value & 0xff, kFlags) : ""));
  }
  return {};
}

class Version {
 public:
  explicit Version(int version) : version_(version), column_(ColumnOf(version)) {
    DefineAll(kTypes);
    AddTable("metadata", kMetadata, "no metadata type has that id");
    for (int id = 0; id < kParticleCounts[column_]; ++id) grammar_.AddRow("particles", id, "", "-");
    AddTable("particles", kParticles, "no particle has that id");
    grammar_.TableNamed("particles").names.clear();
    AddTable("components", kComponents, "an item component has no known layout");
    grammar_.TableNamed("components").unknown_is_opaque = true;
    DefineAll(kInnerItem);

    for (const PacketRow& row : kPackets) {
      const auto body = std::ranges::find_if(kBodies, [&](const Definition& candidate) {
        return candidate.name == row.name && candidate.versions.Contains(version);
      });
      if (row.ids[column_] != kNo)
        Add(Phase::kPlay, false, row, grammar_.LayoutOf(kBodies.at(body - kBodies.begin()).text));
    }
    for (const NameRow& row : kNames) {
      if (row.ids[column_] != kNo) Add(row.phase, row.from_client, row, nullptr);
    }
  }

  const Catalog& catalog(Context context) const {
    return catalogs_[static_cast<size_t>(context.phase)][context.from_client ? 1 : 0];
  }

 private:
  void DefineAll(std::span<const Definition> definitions) {
    for (const Definition& definition : definitions) {
      if (definition.versions.Contains(version_)) grammar_.Define(definition.name, definition.text);
    }
  }

  void AddTable(std::string_view name, std::span<const TagRow> rows, std::string_view if_unknown) {
    grammar_.TableNamed(name).if_unknown = if_unknown;
    for (const TagRow& row : rows) {
      if (row.ids[column_] != kNo) grammar_.AddRow(name, row.ids[column_], row.name, row.text);
    }
  }

  void Add(Phase phase, bool from_client, const auto& row, const Layout* layout) {
    catalogs_[static_cast<size_t>(phase)][from_client ? 1 : 0].Add(
        {static_cast<uint32_t>(row.ids[column_]), row.name, layout, static_cast<int>(row.kind)});
  }

  int version_;
  size_t column_;
  minecraft::Grammar grammar_{Label};
  std::array<std::array<Catalog, 2>, kPhases> catalogs_;
};

class JavaCodec : public Codec {
 public:
  JavaCodec()
      : Codec({.name = kProtocol,
               .roles = {minecraft::kServerRole, kClientRole},
               .versions = {kVersions.begin(), kVersions.end()},
               .reference_version = kVersions.back(),
               .varint_header = true,
               .signed_entity_ids = true,
               .default_sender = minecraft::kServerRole}) {
    for (const int version : kVersions) versions_.push_back(std::make_unique<Version>(version));
  }

  const Catalog* CatalogFor(Context context) const override {
    const size_t column = ColumnOf(context.version);
    return column < versions_.size() ? &versions_[column]->catalog(context) : nullptr;
  }

 private:
  std::vector<std::unique_ptr<Version>> versions_;
};

}  // namespace

IndexInfo DescribeIndex(int version, Lineage lineage, int64_t index) {
  const size_t column = ColumnOf(version);
  for (const IndexRow& row : kIndices) {
    if (row.lineage <= lineage && row.indices.at(column) == index)
      return {row.name, row.types[column]};
  }
  return {};
}

bool IsPlayerType(int version, int64_t entity_type) {
  return entity_type >= 0 && kPlayerTypes.at(ColumnOf(version)) == entity_type;
}

const Codec& GetCodec() {
  static const JavaCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::java
