// A game's own values, in the blobs that its protocol carries without looking into them.
#pragma once

#include <optional>
#include <string_view>

#include "core/base/recent_map.h"
#include "core/codec/inspection.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {

// A blob of a message, with the layout that a user's schema gives it.
struct LaidOutBlob {
  std::string_view field;  // The last name of its path, such as "vars".
  std::string_view sort;   // What decides its layout, such as "prefab".
  std::string_view name;   // Which of those it is.
  const Layout* layout;
  ByteView bytes;
};

// The kind that each entity was spawned as.
using KindsOfEntities = RecentMap<EntityId, uint32_t>;

// One protocol's part in this.
class BlobLayouts {
 public:
  virtual ~BlobLayouts() = default;

  // Each takes a decoded message that is no batch.
  virtual void NoteKind(const Message& unit, KindsOfEntities& kinds) const = 0;
  virtual std::optional<LaidOutBlob> BlobIn(const Message& unit, KindsOfEntities& kinds) const = 0;

  // What the schema calls a kind of entity, or empty.
  virtual std::string_view NameOfKind(uint32_t kind) const = 0;
};

// Follows one input, since a blob's layout may depend on its entity's spawn.
class GameValues {
 public:
  static constexpr size_t kRememberedEntities = 200'000;

  // The list must outlive it.
  explicit GameValues(const ProtocolList& protocols) : decoder_(protocols) {}

  // Give it every record, in order, before asking about that record.
  void Note(const Record& record);

  bool LaysOutBlobsOf(const Record& record) { return LayoutsOf(record) != nullptr; }

  // `unit` is the record's message, or a part of it.
  std::optional<LaidOutBlob> BlobIn(const Record& record, const Message& unit);

  // Sets `game` in the record's inspection, and in its parts.
  void AddTo(const Record& record, Inspection& inspection);

 private:
  const BlobLayouts* LayoutsOf(const Record& record);

  RecordDecoder decoder_;
  KindsOfEntities kinds_{kRememberedEntities};
};

}  // namespace wiretape
