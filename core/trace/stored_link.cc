#include "core/trace/stored_link.h"

#include <string>
#include <string_view>
#include <utility>

namespace wiretape {

flatbuffers::Offset<stored::Link> StoreLink(flatbuffers::FlatBufferBuilder& builder,
                                            const Link& link,
                                            flatbuffers::Offset<stored::Schema> schema) {
  const auto text = [&](const std::string& string) {
    return string.empty() ? flatbuffers::Offset<flatbuffers::String>()
                          : builder.CreateString(string);
  };
  // One statement each: the order of arguments is unspecified, and here it decides the bytes.
  const auto end = [&](const Endpoint& endpoint) {
    const auto role = text(endpoint.role);
    const auto name = text(endpoint.name);
    return stored::CreateEndpoint(builder, role, name, text(endpoint.address));
  };
  const auto protocol = text(link.protocol);
  const auto first = end(link.ends[0]);
  const auto second = end(link.ends[1]);
  const auto key = text(link.key);
  return stored::CreateLink(builder, link.id, protocol, link.version, first, second, key,
                            text(link.captured_at), link.is_sliced, schema);
}

flatbuffers::Offset<stored::Schema> StoreSchema(flatbuffers::FlatBufferBuilder& builder,
                                                const SchemaFile& schema) {
  const auto name = builder.CreateString(schema.name);
  return stored::CreateSchema(builder, name, builder.CreateString(schema.text));
}

std::shared_ptr<const SchemaFile> LoadSchema(const stored::Schema& table) {
  const flatbuffers::String* name = table.name();
  const flatbuffers::String* text = table.text();
  if (name == nullptr || name->size() > kMaxNameBytes) return nullptr;
  if (text == nullptr || text->size() > kMaxSchemaBytes) return nullptr;
  return std::make_shared<SchemaFile>(name->str(), text->str());
}

std::shared_ptr<const Link> LoadLink(const stored::Link* table,
                                     std::shared_ptr<const SchemaFile> schema) {
  if (table == nullptr) return nullptr;
  bool too_long = false;
  const auto text = [&](const flatbuffers::String* string) {
    too_long = too_long || (string != nullptr && string->size() > kMaxNameBytes);
    return string != nullptr && !too_long ? string->str() : "";
  };
  const auto end = [&](const stored::Endpoint* stored) {
    if (stored == nullptr) return Endpoint();
    return Endpoint{text(stored->role()), text(stored->name()), text(stored->address())};
  };
  auto link = std::make_shared<Link>();
  link->id = table->id();
  link->protocol = text(table->protocol());
  link->version = table->version();
  link->ends = {end(table->first()), end(table->second())};
  link->key = text(table->key());
  link->captured_at = text(table->captured_at());
  link->is_sliced = table->sliced();
  link->schema = std::move(schema);
  return too_long ? nullptr : link;
}

bool Describes(const stored::Link& table, const Link& link) {
  const auto spells = [](const flatbuffers::String* string, std::string_view text) {
    return text == (string != nullptr ? std::string_view(string->c_str(), string->size()) : "");
  };
  const auto describes = [&](const stored::Endpoint* stored, const Endpoint& end) {
    return stored != nullptr && spells(stored->role(), end.role) &&
           spells(stored->name(), end.name) && spells(stored->address(), end.address);
  };
  return table.id() == link.id && table.version() == link.version &&
         table.sliced() == link.is_sliced && spells(table.protocol(), link.protocol) &&
         spells(table.key(), link.key) && spells(table.captured_at(), link.captured_at) &&
         describes(table.first(), link.ends[0]) && describes(table.second(), link.ends[1]);
}

}  // namespace wiretape
