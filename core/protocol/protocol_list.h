// The protocols that a program knows, each with its part in every layer.
//
// Shared code names no protocol. It is handed a ProtocolList, and looks up a link's protocol, or
// the name that the user gives. protocols/built_in.cc makes the list of the wiretape program.
#pragma once

#include <initializer_list>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/codec/codec.h"
#include "core/record/record.h"

namespace wiretape {

// Each layer defines its own part, and what it does for a protocol that lacks one.
struct Recorder;    // recorder/flows/recorder.h
struct StateModel;  // replayer/state_model.h
struct LivePart;    // replayer/live/live_part.h
struct RuleBook;    // conformance/check/rule_book.h
struct SuitePart;   // conformance/suite/suite_part.h
class BlobLayouts;  // core/protocol/game_values.h
class Naming;       // core/names/naming.h

// Only the codec is needed. All that it points to must outlive the list, or belong to `parts`.
struct Protocol {
  const Codec& codec;
  const Recorder* recorder = nullptr;
  const StateModel* states = nullptr;
  const RuleBook* rules = nullptr;
  const SuitePart* suite = nullptr;
  const LivePart* live = nullptr;
  const BlobLayouts* blobs = nullptr;
  const Naming* naming = nullptr;

  // These are set if a user's schema defines it or extends it.
  std::shared_ptr<const SchemaFile> schema;
  std::shared_ptr<const void> parts;
  size_t compiled_bytes = 0;

  std::string_view name() const { return codec.name(); }
};

// Those from the user's schemas come first, and then the others in the order in which they were
// given. That is the order of every listing. It must outlive whatever it is handed to, and is safe
// to share between threads while nothing is added.
class ProtocolList {
 public:
  // Makes a protocol of a schema that may take `max_bytes` once it is compiled. Errors name `path`.
  using SchemaLoader = Result<Protocol> (*)(std::shared_ptr<const SchemaFile> schema,
                                            const std::string& path, size_t max_bytes);

  // The limits on the schemas that all inputs together carry.
  static constexpr size_t kMaxCarriedSchemas = 32;
  static constexpr size_t kMaxCarriedBytes = 96 * kMiB;

  // The names must differ. Without a loader, no schema can be used.
  ProtocolList(std::initializer_list<Protocol> protocols, SchemaLoader load = nullptr);
  // The copy has none of the schemas that traces have brought.
  ProtocolList(const ProtocolList& other);
  ~ProtocolList();

  // Fails if the name is taken. Pointers to the other protocols stay valid.
  Status Add(const Protocol& protocol);

  // Adds the protocol that the user's schema defines, or replaces the one that it extends.
  Status AddSchema(std::shared_ptr<const SchemaFile> schema, const std::string& path);
  const std::vector<std::string>& schema_paths() const { return schema_paths_; }

  // A schema of the user's takes the place of the one that the link carries. Each gives null for an
  // unknown name, which a trace from a later release may well hold.
  const Protocol* Of(const Link& link) const;
  const Codec* CodecOf(const Link& link) const;
  // Why the schema that the link carries is of no use, or empty.
  std::string ProblemWithSchemaOf(const Link& link) const;

  // These know nothing of the schemas that links carry.
  const Protocol* Find(std::string_view name) const;
  const Codec* FindCodec(std::string_view name) const;
  // For a name that the user gave. The error lists the known ones.
  Result<const Protocol*> Named(std::string_view name) const;

  // The protocol that the user's schemas define, if there is just one. Else null.
  const Protocol* OnlyLoaded() const;

  // The listed protocols, and those of the links that Of has been asked about.
  std::vector<const Protocol*> WithCarried() const;

  // Whether one of those protocols has the role.
  bool HasRole(std::string_view role) const;

  // The id that the user means. Any text will do if one of those protocols names its entities.
  Result<EntityId> EntityNamed(std::string_view text) const;
  bool HasNamedEntities() const;

  auto begin() const { return protocols_.begin(); }
  auto end() const { return protocols_.end(); }

 private:
  struct Carried;

  const Result<Protocol>& LoadCarried(const Link& link) const;

  std::list<Protocol> protocols_;
  SchemaLoader load_;
  std::vector<std::string> schema_paths_;
  std::unique_ptr<Carried> carried_;
};

}  // namespace wiretape
