// What the three editions share in naming their entities and the entities' metadata.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/names/naming.h"

namespace wiretape::minecraft {

constexpr std::string_view kPlayerKind = "player";
constexpr std::string_view kVanillaNamespace = "minecraft:";

// "sneaking|riding", or "none". A bit without a name is given by its number, counted from `first`.
Value FlagsInWords(uint64_t word, std::span<const std::string_view> names, size_t first = 0);

// The text without the codes that set its colour and style, each a section sign and one letter.
std::string WithoutFormatting(std::string_view text);

// Does nothing unless the alias is that of a player's entity.
void NameIfPlayer(EntityId alias, std::string_view name, Roster& roster);

// One entry of an entity's metadata, in a packet or in a state.
struct Entry {
  int64_t key;
  std::string_view type;  // Empty in a state, which does not report it.
  const Value& value;
};

// An entry as people say it. The name is empty if the key is not known.
struct Property {
  std::string_view name;
  Value value;
  bool has_wrong_type = false;
  bool is_name_tag = false;
};

// Explains the metadata and the kind of an entity. An edition supplies the names.
class EditionNaming : public Naming {
 public:
  // What the edition's packets call these fields.
  struct Spelling {
    std::string_view metadata;
    std::string_view key;  // Of an entry.
    std::string_view kind;
  };

  constexpr explicit EditionNaming(Spelling spelling) : spelling_(spelling) {}

  void Explain(const Explained& explained, Roster& roster, Glosses& glosses) const override;
  bool HasPropertiesOrTexts(Context context, const Message& unit) const override;
  std::string_view DefaultNamespace() const override { return kVanillaNamespace; }
  std::string_view NameOfKey(int version, const Identity* entity, std::string_view list,
                             int64_t key) const override;

 protected:
  // `entity` is null if its spawn was not recorded.
  virtual Property PropertyOf(int version, const Identity* entity, const Entry& entry) const = 0;

  // Whether the `kind` field of that packet is the kind of the entity that it creates.
  virtual bool StatesKind(std::string_view packet) const = 0;

 private:
  void ExplainPacket(const Explained& explained, Glosses& glosses) const;
  void ExplainState(const Explained& explained, Glosses& glosses) const;
  Gloss GlossOf(const Explained& explained, std::string path, const Entry& entry) const;

  Spelling spelling_;
};

}  // namespace wiretape::minecraft
