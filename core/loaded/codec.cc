#include "core/loaded/codec.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/record/record.h"
#include "core/schema/compiler.h"
#include "core/schema/summary.h"
#include "core/schema/user_marks.h"

namespace wiretape::loaded {

using schema::FirstMistake;
using schema::FramingSyntax;
using schema::Program;
using schema::Statement;
using schema::Word;

struct LoadedCodec::Compiled {
  schema::Schema schema;
  std::deque<Program> programs;  // In the order of the versions.
  std::map<const Program::Message*, MessageFacts> messages;
  Facts facts;
  size_t bytes = 0;
  bool is_framed_by_layouts = false;
  std::set<std::string> patterns;
  std::vector<MeaningRow> meanings;
  std::vector<Word> title_fields;
};

namespace {

constexpr size_t kMaxAmendments = 1000;

void CheckStatements(const schema::Schema& schema, FirstMistake& mistake) {
  size_t amendments = 0;
  for (const Statement& statement : schema.statements()) {
    const Word keyword = statement.keyword;
    if (statement.phase) mistake.Report(keyword, "\"in\" is only for Minecraft's phases");
    if (statement.subject == Statement::Subject::kPrefab ||
        statement.subject == Statement::Subject::kMethod) {
      mistake.Report(keyword, "\"{}\" is for a schema that starts with: extends nebula", keyword);
    }
    if (statement.action != Statement::Action::kDefine) ++amendments;
    if (amendments > kMaxAmendments)
      mistake.Report(keyword, "the amendments are over the limit of {}", kMaxAmendments);
    const auto is_for_message = [](Word mark) {
      return schema::MessageMarkNamed(mark).has_value();
    };
    if (std::ranges::count_if(statement.marks, is_for_message) > 1)
      mistake.Report(statement.marks.back(), "a message has one mark of its own at most");
  }
}

void CheckDeclarations(const schema::Schema& schema, FirstMistake& mistake) {
  const schema::Declarations& declared = schema.declarations();
  if (declared.protocol.empty())
    mistake.Report(schema.start(), "it names no protocol; add a line such as: protocol my_game");
  if (schema.versions().size() > LoadedCodec::kMaxVersions) {
    mistake.Report(schema.start(), "its versions are over the limit of {}",
                   LoadedCodec::kMaxVersions);
  }
  if (declared.framing && declared.links.empty()) {
    mistake.Report(declared.framing->word,
                   "say which roles a connection joins, as in: link {} to {} port 7777",
                   declared.roles[0], declared.roles[1]);
  }
  for (const schema::LinkSyntax& link : declared.links) {
    if (!declared.framing && (link.ports || !link.magic.empty()))
      mistake.Report(link.dialer, "say how its messages lie in packets, as in: framing udp");
  }
  if (declared.framing && declared.framing->prefix) {
    const Word type = declared.framing->prefix->path.front();
    if (schema::IntegerNamed(type, std::endian::big)->bits % 8 != 0)
      mistake.Report(type, "a prefix must be whole bytes");
  }
}

void CheckMessage(const Program::Message& message, const MessageFacts& facts, bool is_unframed,
                  FirstMistake& mistake) {
  const bool needs_entity = facts.mark != MessageMark::kNone && facts.mark != MessageMark::kHello;
  if (needs_entity && !facts.has_subject) {
    mistake.Report(message.name, "{} is about an entity, so one of its fields must have @entity",
                   Quoted(message.name));
  }
  if (!facts.epoch_problem.empty())
    mistake.Report(message.name, "{} has {}", Quoted(message.name), facts.epoch_problem);
  if (is_unframed && facts.reads_to_the_end) {
    mistake.Report(message.name,
                   "nothing says where {} ends, so it cannot have a section, \"rest\" or \"or "
                   "end\"; give the framing a prefix, or the header a length",
                   Quoted(message.name));
  }
}

void AddMeanings(const Program::Message& message, const MessageFacts& facts,
                 LoadedCodec::Compiled& compiled) {
  const auto add = [&](std::string pattern, Meaning meaning) {
    const auto [kept, is_new] = compiled.patterns.insert(std::move(pattern));
    if (is_new) compiled.meanings.push_back({*kept, meaning});
  };
  if (facts.is_keep_alive) add(std::string(message.name), Meaning::kKeepAlive);
  if (facts.entity_lists.size() == 1)
    add(fmt::format("{}.{}", message.name, facts.entity_lists[0]), Meaning::kSeparateItems);
  for (const Word field : facts.kind_fields) {
    if (std::ranges::count(compiled.title_fields, field) == 0)
      compiled.title_fields.push_back(field);
  }
}

// Finds the facts of each message, and checks what needs them.
void Survey(LoadedCodec::Compiled& compiled, size_t max_bytes, FirstMistake& mistake) {
  constexpr size_t kBytesOfACatalog = 512 * sizeof(MessageType);
  const schema::Declarations& declared = compiled.schema.declarations();
  const bool is_bare_stream = declared.framing && !declared.framing->prefix &&
                              declared.framing->kind == FramingSyntax::Kind::kTcp;
  bool states_an_entitys_epoch = false;
  for (const Program& program : compiled.programs) {
    compiled.bytes += program.bytes + program.tables.size() * kBytesOfACatalog;
    for (size_t table = 0; table < program.tables.size(); ++table) {
      const bool is_unframed = is_bare_stream && !program.headers[table].length_member;
      compiled.is_framed_by_layouts |= is_unframed;
      for (const Program::Message& message : program.tables[table]) {
        const MessageFacts& facts = compiled.messages[&message] = FindFacts(message);
        compiled.facts.Add(facts);
        states_an_entitys_epoch |= facts.has_subject && facts.Says(schema::kSaysEpoch);
        CheckMessage(message, facts, is_unframed, mistake);
        AddMeanings(message, facts, compiled);
        // Its nodes may be shared, but each of them costs time for each message that reaches it.
        compiled.bytes += 2 * sizeof facts + 2 * facts.node_count;
        if (compiled.bytes > max_bytes) {
          mistake.Report(message.name,
                         "compiled for all its versions, the schema is over the limit of {} MiB",
                         schema::kMaxCompiledBytes / kMiB);
        }
        if (mistake.found()) return;
      }
    }
  }
  if (compiled.messages.empty())
    mistake.Report(declared.protocol, "it has no message; add one such as: message ping id 1 {{}}");
  if (!compiled.facts.Says(schema::kSaysEpoch)) return;
  if (!states_an_entitys_epoch)
    mistake.Report(declared.protocol,
                   "no message has both an @epoch and the @entity that it is of");
  if (declared.authorities.empty()) {
    mistake.Report(declared.roles.front(),
                   "say which roles hold entities under epochs, as in: authority {}",
                   declared.roles.back());
  }
}

std::string FramingInWords(const std::optional<FramingSyntax>& framing) {
  if (!framing) return "";
  if (!framing->prefix) return std::string(framing->word);
  const schema::LengthSyntax& prefix = *framing->prefix;
  const schema::IntegerFormat format = *schema::IntegerNamed(prefix.path[0], framing->byte_order);
  std::string words = fmt::format("tcp prefix {}", prefix.path[0]);
  if (format.has_fixed_width() && format.bits > 8 && !words.ends_with('e'))
    words += format.encoding == schema::IntegerFormat::Encoding::kBigEndian ? "be" : "le";
  if (prefix.factor != 1) words += fmt::format(" * {}", prefix.factor);
  if (prefix.number != 0) words += fmt::format(" {:+}", prefix.number);
  return words;
}

Codec::Traits TraitsOf(const LoadedCodec::Compiled& compiled) {
  const schema::Declarations& declared = compiled.schema.declarations();
  const std::vector<int>& versions = compiled.schema.versions();
  Codec::Traits traits{.name = declared.protocol,
                       .roles = declared.roles,
                       .versions = versions,
                       .reference_version = versions.back(),
                       .keeps_tail = !compiled.is_framed_by_layouts,
                       .signed_entity_ids = compiled.facts.has_signed_entities,
                       .no_entity = declared.no_entity,
                       .title_fields = compiled.title_fields,
                       .meanings = compiled.meanings,
                       .is_loaded = true,
                       .has_named_entities = compiled.facts.has_named_entities,
                       .has_secrets = compiled.facts.holds_secrets,
                       .has_named_nodes = compiled.facts.has_named_nodes,
                       .implied_version = versions.size() == 1 ? versions.front() : 0,
                       .framing = FramingInWords(declared.framing),
                       .is_framed_by_layouts = compiled.is_framed_by_layouts};
  if (declared.roles.size() == 2 && std::ranges::count(declared.roles, kClientRole) == 1)
    traits.default_sender = declared.roles[declared.roles[0] == kClientRole ? 1 : 0];
  return traits;
}

}  // namespace

Result<std::unique_ptr<LoadedCodec>> LoadedCodec::Make(schema::Schema schema, size_t max_bytes) {
  max_bytes = std::min(max_bytes, schema::kMaxCompiledBytes);
  auto compiled = std::make_unique<Compiled>(Compiled{std::move(schema)});
  FirstMistake mistake;
  CheckDeclarations(compiled->schema, mistake);
  CheckStatements(compiled->schema, mistake);
  if (mistake.found()) return compiled->schema.Explain(mistake);

  Result<std::deque<Program>> programs = schema::CompileAll(compiled->schema, max_bytes);
  if (!programs) return Forward(programs);
  compiled->programs = std::move(*programs);
  Survey(*compiled, max_bytes, mistake);
  if (mistake.found()) return compiled->schema.Explain(mistake);
  return std::make_unique<LoadedCodec>(std::move(compiled));
}

LoadedCodec::LoadedCodec(std::unique_ptr<Compiled> compiled)
    : Codec(TraitsOf(*compiled)), compiled_(std::move(compiled)) {
  const std::vector<int>& versions = traits().versions;
  for (size_t i = 0; i < versions.size(); ++i) AddVersion(versions[i], compiled_->programs[i]);
  for (const int version : versions) AddNewerMessages(version);
}

LoadedCodec::~LoadedCodec() = default;

void LoadedCodec::AddVersion(int version, const Program& program) {
  const size_t first_table = tables_.size();
  for (size_t i = 0; i < program.tables.size(); ++i) {
    const Program::Header& header = program.headers[i];
    header_layouts_.emplace_back(*header.root, schema::NodeLayout::Options{.is_header = true});
    Table& table = tables_.emplace_back(Table{{}, &header, &header_layouts_.back()});
    for (const Program::Message& message : program.tables[i]) {
      const MessageFacts& facts = compiled_->messages.at(&message);
      const auto shared =
          layouts_.try_emplace({message.name, schema::Summarize(*message.root).fingerprint},
                               *message.root, schema::NodeLayout::Options{&entity_names_});
      table.catalog.Add({.id = message.id,
                         .name = message.name,
                         .layout = &shared.first->second,
                         .holds_secrets = facts.holds_secrets,
                         .mark = facts.mark,
                         .handles = &facts});
    }
  }
  for (const bool from_client : {false, true}) {
    const size_t index = program.table_index[Program::IndexOf({version, from_client})];
    tables_by_version_[version][from_client ? 1 : 0] = &tables_[first_table + index];
  }
}

void LoadedCodec::AddNewerMessages(int version) {
  for (const auto& [newer, tables] : tables_by_version_) {
    if (newer <= version || !PromisesTolerance({}, newer, version)) continue;
    for (const size_t direction : {0, 1}) {
      Catalog& own = tables_by_version_[version][direction]->catalog;
      for (const MessageType* type : tables[direction]->catalog.types()) {
        if (own.Find(type->id) != nullptr || own.Find(type->name) != nullptr) continue;
        MessageType added = *type;
        added.is_peripheral = true;
        own.Add(added);
      }
    }
  }
}

const LoadedCodec::Table* LoadedCodec::TableFor(Context context) const {
  const auto found = tables_by_version_.find(context.version);
  return found != tables_by_version_.end() ? found->second[context.from_client ? 1 : 0] : nullptr;
}

const Catalog* LoadedCodec::CatalogFor(Context context) const {
  const Table* table = TableFor(context);
  return table != nullptr ? &table->catalog : nullptr;
}

const Layout* LoadedCodec::HeaderLayoutFor(Context context) const {
  const Table* table = TableFor(context);
  return table != nullptr ? table->header_layout : nullptr;
}

const schema::Slot* LoadedCodec::ReadHeaderFields(const Table& table, ByteReader& in,
                                                  Arena& arena) {
  Reader reader({}, in.rest(), arena);
  reader.LimitValues(MaxLoadedValues(in.remaining()));
  auto* body = static_cast<schema::Body*>(table.header_layout->New(arena));
  table.header_layout->read(reader, body);
  in = reader.in();
  return in.failed() ? nullptr : body->slot.items().begin();
}

uint32_t LoadedCodec::ReadLoadedHeader(Context context, ByteReader& in) const {
  const Table* table = TableFor(context);
  if (table == nullptr) return 0;
  thread_local Arena arena;
  arena.Reset();
  const schema::Scope fields{ReadHeaderFields(*table, in, arena), nullptr};
  if (fields.fields == nullptr) return 0;
  const int64_t id = schema::Resolve(table->header->id, &fields)->number;
  if (!std::in_range<uint32_t>(id))
    in.TreatRestAsOpaque(fmt::format("no message has the id {}", id));
  return static_cast<uint32_t>(id);
}

Codec::Measure LoadedCodec::MeasureFirst(Context context, ByteView stream, Arena& arena) const {
  const Table* table = TableFor(context);
  if (table == nullptr || !table->header->length_member)
    return Codec::MeasureFirst(context, stream, arena);
  ByteReader in(stream);
  const schema::Slot* fields = ReadHeaderFields(*table, in, arena);
  if (fields == nullptr) return {.size = in.wanted(), .invalid = in.wanted() == 0};
  const auto size = static_cast<size_t>(fields[*table->header->length_member].number);
  const bool is_invalid = size < in.offset();
  return {.size = size, .complete = !is_invalid && size <= stream.size(), .invalid = is_invalid};
}

bool LoadedCodec::PromisesTolerance(const MessageType& /*type*/, int writer, int reader) const {
  return std::ranges::any_of(declarations().compatible, [&](const auto& group) {
    const auto is_in_group = [&](int version) {
      return std::ranges::any_of(group, [&](const schema::Literal& range) {
        return version >= range.first && version <= range.last;
      });
    };
    return is_in_group(writer) && is_in_group(reader);
  });
}

std::string LoadedCodec::EntityName(EntityId id) const {
  return entity_names_.Find(id).value_or(Codec::EntityName(id));
}

const schema::Declarations& LoadedCodec::declarations() const {
  return compiled_->schema.declarations();
}

const Facts& LoadedCodec::facts() const { return compiled_->facts; }

size_t LoadedCodec::compiled_bytes() const { return compiled_->bytes; }

bool LoadedCodec::IsAuthority(std::string_view role) const {
  return std::ranges::count(declarations().authorities, role) > 0;
}

}  // namespace wiretape::loaded
