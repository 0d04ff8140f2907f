#include "core/protocol/protocol_list.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/text.h"
#include "core/codec/entity_id.h"

namespace wiretape {

// The schemas that links have carried, each compiled when it is first needed.
struct ProtocolList::Carried {
  std::mutex mutex;
  std::map<uint64_t, Result<Protocol>> by_hash;
  size_t bytes = 0;
};

ProtocolList::ProtocolList(std::initializer_list<Protocol> protocols, SchemaLoader load)
    : protocols_(protocols), load_(load), carried_(std::make_unique<Carried>()) {}

ProtocolList::ProtocolList(const ProtocolList& other)
    : protocols_(other.protocols_),
      load_(other.load_),
      schema_paths_(other.schema_paths_),
      carried_(std::make_unique<Carried>()) {}

ProtocolList::~ProtocolList() = default;

Status ProtocolList::Add(const Protocol& protocol) {
  if (Find(protocol.name()) != nullptr) {
    return Fail("there is a protocol called {} already", Quoted(protocol.name()));
  }
  protocols_.push_back(protocol);
  return {};
}

Status ProtocolList::AddSchema(std::shared_ptr<const SchemaFile> schema, const std::string& path) {
  if (load_ == nullptr) return Fail("this program cannot load schemas");
  const Result<Protocol> loaded = load_(std::move(schema), path, SIZE_MAX);
  if (!loaded) return Forward(loaded);
  const auto same = std::ranges::find(protocols_, loaded->name(), &Protocol::name);
  if (same != protocols_.end() && same->schema != nullptr)
    return Fail("{}: another schema is already for {}", Printable(path), loaded->name());
  if (same != protocols_.end()) protocols_.erase(same);
  protocols_.push_front(*loaded);
  schema_paths_.push_back(path);
  return {};
}

const Result<Protocol>& ProtocolList::LoadCarried(const Link& link) const {
  static const Result<Protocol> kTooMany =
      Fail("the inputs carry more schemas than the limit of {}", kMaxCarriedSchemas);
  const std::scoped_lock lock(carried_->mutex);
  const auto known = carried_->by_hash.find(link.schema->hash);
  if (known != carried_->by_hash.end()) return known->second;
  if (carried_->by_hash.size() == kMaxCarriedSchemas) return kTooMany;

  const size_t room = kMaxCarriedBytes - std::min(kMaxCarriedBytes, carried_->bytes);
  Result<Protocol> loaded = load_(link.schema, link.schema->name, room);
  if (loaded) carried_->bytes += loaded->compiled_bytes;
  return carried_->by_hash.emplace(link.schema->hash, std::move(loaded)).first->second;
}

const Protocol* ProtocolList::Of(const Link& link) const {
  const Protocol* listed = Find(link.protocol);
  const bool is_overridden = listed != nullptr && listed->schema != nullptr;
  if (link.schema == nullptr || is_overridden || load_ == nullptr) return listed;
  const Result<Protocol>& carried = LoadCarried(link);
  return carried && carried->name() == link.protocol ? &*carried : listed;
}

const Codec* ProtocolList::CodecOf(const Link& link) const {
  const Protocol* protocol = Of(link);
  return protocol != nullptr ? &protocol->codec : nullptr;
}

std::string ProtocolList::ProblemWithSchemaOf(const Link& link) const {
  if (link.schema == nullptr || load_ == nullptr) return "";
  const Protocol* protocol = Of(link);
  if (protocol != nullptr && protocol->schema != nullptr) return "";
  const Result<Protocol>& carried = LoadCarried(link);
  return carried ? "it is for another protocol" : carried.error().message;
}

const Protocol* ProtocolList::Find(std::string_view name) const {
  for (const Protocol& protocol : protocols_) {
    if (protocol.name() == name) return &protocol;
  }
  return nullptr;
}

const Codec* ProtocolList::FindCodec(std::string_view name) const {
  const Protocol* protocol = Find(name);
  return protocol != nullptr ? &protocol->codec : nullptr;
}

Result<const Protocol*> ProtocolList::Named(std::string_view name) const {
  if (const Protocol* protocol = Find(name)) return protocol;
  std::vector<std::string_view> names;
  names.reserve(protocols_.size());
  for (const Protocol& protocol : protocols_) names.push_back(protocol.name());
  return Fail("unknown protocol {}; use one of: {}{}", Quoted(name), Join(names),
              load_ != nullptr ? "; or pass its --schema" : "");
}

const Protocol* ProtocolList::OnlyLoaded() const {
  const auto is_loaded = [](const Protocol& protocol) { return protocol.codec.traits().is_loaded; };
  if (std::ranges::count_if(protocols_, is_loaded) != 1) return nullptr;
  return &*std::ranges::find_if(protocols_, is_loaded);
}

std::vector<const Protocol*> ProtocolList::WithCarried() const {
  std::vector<const Protocol*> all;
  all.reserve(protocols_.size());
  for (const Protocol& protocol : protocols_) all.push_back(&protocol);
  const std::scoped_lock lock(carried_->mutex);
  for (const auto& [hash, carried] : carried_->by_hash) {
    if (carried) all.push_back(&*carried);
  }
  return all;
}

bool ProtocolList::HasNamedEntities() const {
  return std::ranges::any_of(WithCarried(), [](const Protocol* protocol) {
    return protocol->codec.traits().has_named_entities;
  });
}

Result<EntityId> ProtocolList::EntityNamed(std::string_view text) const {
  if (!text.empty() && HasNamedEntities()) return EntityIdNamed(text);
  return ParseEntity(text);
}

bool ProtocolList::HasRole(std::string_view role) const {
  return std::ranges::any_of(WithCarried(), [&](const Protocol* protocol) {
    return std::ranges::count(protocol->codec.traits().roles, role) > 0;
  });
}

}  // namespace wiretape
