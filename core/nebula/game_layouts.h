// A game's own layouts for the blobs in Nebula's messages: variables by prefab, and the arguments
// of calls by method.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "core/protocol/game_values.h"
#include "core/schema/program.h"
#include "core/schema/schema.h"
#include "core/schema/walker.h"

namespace wiretape::nebula {

// What a call has in place of its method's name.
uint32_t MethodHash(std::string_view name);

class GameLayouts final : public BlobLayouts {
 public:
  // The schema extends Nebula. An error is "FILE:LINE:COLUMN: CAUSE".
  static Result<std::unique_ptr<GameLayouts>> Make(schema::Schema schema, size_t max_bytes);

  explicit GameLayouts(schema::Schema schema) : schema_(std::move(schema)) {}

  void NoteKind(const Message& unit, KindsOfEntities& kinds) const override;
  std::optional<LaidOutBlob> BlobIn(const Message& unit, KindsOfEntities& kinds) const override;
  std::string_view NameOfKind(uint32_t prefab) const override;

  size_t compiled_bytes() const { return programs_.front().bytes; }

 private:
  struct Named {
    Named(std::string_view its_name, const schema::Node& root) : name(its_name), layout(root) {}

    std::string_view name;
    schema::NodeLayout layout;
  };

  void Add(const schema::Program::Message& blob, schema::FirstMistake& mistake);
  std::optional<LaidOutBlob> Variables(uint32_t prefab, ByteView bytes) const;
  std::optional<LaidOutBlob> Arguments(uint32_t method, ByteView bytes) const;

  schema::Schema schema_;
  std::deque<schema::Program> programs_;  // There is one.
  std::map<uint32_t, Named> prefabs_;
  std::map<uint32_t, Named> methods_;
};

}  // namespace wiretape::nebula
