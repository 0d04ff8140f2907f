// The codec of a protocol that a user's schema defines.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/codec/codec.h"
#include "core/codec/entity_id.h"
#include "core/loaded/facts.h"
#include "core/schema/program.h"
#include "core/schema/schema.h"
#include "core/schema/walker.h"

namespace wiretape::loaded {

// A version's catalog also has the messages that only a newer, compatible version defines, since a
// peer of that version may send them. They count as peripheral.
class LoadedCodec final : public Codec {
 public:
  static constexpr size_t kMaxVersions = 256;

  // Compiles every version, in at most `max_bytes`. An error is "FILE:LINE:COLUMN: CAUSE".
  static Result<std::unique_ptr<LoadedCodec>> Make(schema::Schema schema, size_t max_bytes);

  // What Make has worked out. It lives on the heap, since the traits point into it.
  struct Compiled;
  explicit LoadedCodec(std::unique_ptr<Compiled> compiled);
  ~LoadedCodec() override;

  const Catalog* CatalogFor(Context context) const override;
  bool PromisesTolerance(const MessageType& type, int writer, int reader) const override;
  std::string EntityName(EntityId id) const override;
  // If the header states the message's size, no more than the header is read.
  Measure MeasureFirst(Context context, ByteView stream, Arena& arena) const override;

  const schema::Declarations& declarations() const;
  const Facts& facts() const;  // Of all its messages together.
  size_t compiled_bytes() const;
  bool IsAuthority(std::string_view role) const;
  // Whether what the role says of an entity holds. A client only asks, unless it has authority.
  bool IsBelieved(std::string_view role) const { return role != kClientRole || IsAuthority(role); }

 private:
  struct Table {
    Catalog catalog;
    const schema::Program::Header* header;
    const schema::NodeLayout* header_layout;
  };

  uint32_t ReadLoadedHeader(Context context, ByteReader& in) const override;
  const Layout* HeaderLayoutFor(Context context) const override;

  const Table* TableFor(Context context) const;
  void AddVersion(int version, const schema::Program& program);
  void AddNewerMessages(int version);
  // Reads the header from the start of `in`. Null if that fails.
  static const schema::Slot* ReadHeaderFields(const Table& table, ByteReader& in, Arena& arena);

  std::unique_ptr<Compiled> compiled_;
  mutable EntityNames entity_names_;
  std::deque<Table> tables_;
  std::map<int, std::array<Table*, 2>> tables_by_version_;  // The second is the client's.
  std::deque<schema::NodeLayout> header_layouts_;
  std::map<std::pair<schema::Word, uint64_t>, schema::NodeLayout> layouts_;  // By fingerprint.
};

// The type must be one of a LoadedCodec's.
inline const MessageFacts& FactsOf(const MessageType& type) {
  return *static_cast<const MessageFacts*>(type.handles);
}

}  // namespace wiretape::loaded
