#include "core/schema/schema_codec.h"

#include <algorithm>
#include <cstdlib>

#include "core/schema/summary.h"

namespace wiretape::schema {
namespace {

[[noreturn]] void Die(const Error& error) {
  fmt::print(stderr, "wiretape: a built-in schema is wrong: {}\n", error.message);
  std::abort();
}

template <typename T>
T OrDie(Result<T> result) {
  if (!result) Die(result.error());
  return std::move(*result);
}

void CollectFieldNames(const TypeSyntax* type, std::set<Word>& names) {
  if (type == nullptr) return;
  CollectFieldNames(type->inner.get(), names);
  const bool has_fields =
      type->kind == TypeSyntax::Kind::kRecord || type->kind == TypeSyntax::Kind::kBits;
  for (const MemberSyntax& member : type->members) {
    if (has_fields) names.insert(member.name());
    CollectFieldNames(member.type.get(), names);
  }
}

}  // namespace

std::vector<int> SchemaCodec::VersionsIn(std::span<const EmbeddedFile> files,
                                         const std::string& path) {
  return OrDie(Schema::Load(path, files)).versions();
}

SchemaCodec::SchemaCodec(Traits traits, Source source)
    : Codec(std::move(traits)),
      source_(std::move(source)),
      loaded_(this->traits().versions.back() + 1) {}

SchemaCodec::~SchemaCodec() = default;

const Schema& SchemaCodec::ParsedSchema() const {
  if (schema_) return *schema_;
  schema_.emplace(OrDie(Schema::Load(source_.root, source_.files)));
  for (const Statement& statement : schema_->statements())
    CollectFieldNames(statement.type.get(), field_names_);
  return *schema_;
}

Status SchemaCodec::Validate() const {
  const std::scoped_lock lock(mutex_);
  return schema::Validate(ParsedSchema(), source_.natives);
}

std::vector<std::string_view> SchemaCodec::MessageNames() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string_view> names;
  for (const Statement& statement : ParsedSchema().statements()) {
    if (statement.action == Statement::Action::kDefine &&
        statement.subject == Statement::Subject::kMessage) {
      names.push_back(statement.path.front());
    }
  }
  for (const int version : traits().versions) {
    Catalog compiled;
    Complete(version, compiled);
    for (const MessageType* type : compiled.types()) names.push_back(type->name);
  }
  return names;
}

const Node* SchemaCodec::TypeNamed(int version, std::string_view name) const {
  const Version* loaded = VersionNumbered(version);
  if (loaded == nullptr) return nullptr;
  const auto type = loaded->program.types.find(name);
  return type != loaded->program.types.end() ? type->second : nullptr;
}

const SchemaCodec::Version* SchemaCodec::Load(int number) const {
  if (!Knows(number)) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (const Version* loaded_meanwhile = loaded_[number].load()) return loaded_meanwhile;

  Version& version = versions_.emplace_back();
  const Schema& schema = ParsedSchema();
  const bool is_described = std::ranges::binary_search(schema.versions(), number);
  Program& program = version.program;
  if (is_described) {
    program = OrDie(Compile(schema, number, source_.natives));
  } else {
    program.tables.emplace_back();
  }

  for (size_t phase = 0; phase < kPhaseCount; ++phase) {
    for (const bool from_client : {false, true}) {
      const Context context{number, from_client, static_cast<Phase>(phase)};
      const size_t table = program.table_index[Program::IndexOf(context)];
      if (table == version.catalogs.size()) AddCatalog(context, version);
      version.catalogs[table].has_every_id = is_described;
      version.catalog_for[Program::IndexOf(context)] = &version.catalogs[table];
    }
  }
  loaded_[number].store(&version, std::memory_order_release);
  return &version;
}

void SchemaCodec::AddCatalog(Context context, Version& version) const {
  Catalog& catalog = version.catalogs.emplace_back();
  for (const Program::Message& message : version.program.TableFor(context)) {
    const Summary summary = Summarize(*message.root);
    const auto shared =
        layouts_.try_emplace({message.name, summary.fingerprint}, *message.root).first;
    MessageType type{.id = message.id,
                     .name = message.name,
                     .layout = &shared->second,
                     .is_on_trust = message.root->kind == Node::Kind::kTrusted,
                     .holds_secrets = summary.holds_secrets};
    Status bound;
    Binder fields(*message.root, field_names_, bound);
    Describe(context, fields, type);
    if (!bound) Die(Forward(bound, message.name).error());
    catalog.Add(type);
  }
  Complete(context.version, catalog);
}

}  // namespace wiretape::schema
