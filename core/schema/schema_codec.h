// A codec whose layouts come from schema files that are compiled into the program.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/embedded_file.h"
#include "core/base/result.h"
#include "core/codec/codec.h"
#include "core/schema/compiler.h"
#include "core/schema/fields.h"

namespace wiretape::schema {

// The files are parsed when the first version is asked for, and each version is compiled when it
// is. Equal layouts of different versions are one object. The schema is ours, so a mistake in it
// ends the program; tests call Validate.
class SchemaCodec : public Codec {
 public:
  // Where the schema comes from. The files and the natives must outlive the codec.
  struct Source {
    std::span<const EmbeddedFile> files;
    std::string root;  // The name of the file that imports the others.
    Natives natives;
  };

  // The versions that a file names. Keep that file small: this parses it.
  static std::vector<int> VersionsIn(std::span<const EmbeddedFile> files, const std::string& path);

  // A version of `traits` that the schema lacks has only what Complete gives it.
  SchemaCodec(Traits traits, Source source);
  ~SchemaCodec() override;

  const Catalog* CatalogFor(Context context) const final {
    const Version* version = VersionNumbered(context.version);
    return version != nullptr ? version->catalog_for[Program::IndexOf(context)] : nullptr;
  }

  std::vector<std::string_view> MessageNames() const override;

  // Null if the version or the type is unknown.
  const Node* TypeNamed(int version, std::string_view name) const;

  // Checks the whole schema, which takes as long as loading every version.
  Status Validate() const;

 protected:
  // These are called while a version is loaded, and never on two threads at once.

  // May set the type's kind and the rest of what the protocol knows of it.
  virtual void Describe(Context /*context*/, Binder& /*fields*/, MessageType& /*type*/) const {}

  // May add types that are written in C++.
  virtual void Complete(int /*version*/, Catalog& /*catalog*/) const {}

 private:
  struct Version {
    Program program;
    std::deque<Catalog> catalogs;
    std::array<const Catalog*, 2 * kPhaseCount> catalog_for{};
  };

  const Version* VersionNumbered(int number) const {
    if (static_cast<size_t>(number) >= loaded_.size()) return nullptr;
    const Version* version = loaded_[number].load(std::memory_order_acquire);
    return version != nullptr ? version : Load(number);
  }

  const Version* Load(int number) const;
  void AddCatalog(Context context, Version& version) const;
  const Schema& ParsedSchema() const;

  Source source_;
  mutable std::vector<std::atomic<const Version*>> loaded_;  // By number.

  mutable std::mutex mutex_;  // Guards all below.
  mutable std::optional<Schema> schema_;
  mutable std::set<Word> field_names_;
  mutable std::deque<Version> versions_;
  mutable std::map<std::pair<Word, uint64_t>, NodeLayout> layouts_;  // By name and fingerprint.
};

}  // namespace wiretape::schema
