#include "core/schema/compiler.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/base/text.h"

namespace wiretape::schema {
namespace {

// In an override of ids, in place of a number: the message does not exist.
constexpr Word kNoId = "none";

// Compiles the messages of one phase and direction.
class TableCompiler {
 public:
  TableCompiler(const Schema& schema, Context context, Program& program, FirstMistake& mistake)
      : schema_(schema), context_(context), program_(program), mistake_(mistake) {}

  Program::Table Compile(TypeCompiler& types) {
    ForEach(Statement::Subject::kMessage,
            [&](const Statement& statement) { AddMessage(statement); });
    ForEach(Statement::Subject::kIds, [&](const Statement& statement) { AddIds(statement); });

    const Patches patches(patches_);
    Program::Table table;
    for (const auto& [name, message] : messages_) {
      if (message.is_removed) continue;
      if (!message.id) {
        mistake_.Report(name, "the message {} has no id; write \"id\" and a number after its name",
                        Quoted(name));
      }
      table.push_back(
          {message.id.value_or(0), name, types.CompileMessage(*message.definition, patches)});
    }
    std::ranges::sort(table, {},
                      [](const auto& message) { return std::pair(message.id, message.name); });
    const auto twin = std::ranges::adjacent_find(table, {}, &Program::Message::id);
    if (twin != table.end()) {
      mistake_.Report(twin[1].name, "{} has the id {}, as {} has", Quoted(twin[1].name), twin->id,
                      Quoted(twin->name));
    }
    return table;
  }

 private:
  struct Message {
    const Statement* definition = nullptr;
    std::optional<uint32_t> id;
    bool is_removed = false;
  };

  void ForEach(Statement::Subject subject, auto visit) {
    for (const Statement& statement : schema_.statements()) {
      if (statement.subject == subject && statement.AppliesTo(context_)) visit(statement);
    }
  }

  void AddMessage(const Statement& statement) {
    if (statement.action != Statement::Action::kDefine) return patches_.push_back(&statement);
    const Word name = statement.path.front();
    const auto [entry, is_new] = messages_.try_emplace(name, Message{&statement});
    if (!is_new) {
      mistake_.Report(name,
                      "{} is already defined at {}; to replace it, write \"override message\"",
                      Quoted(name), schema_.PlaceOf(entry->first));
    }
    if (statement.id) entry->second.id = Id(*statement.id);
  }

  void AddIds(const Statement& statement) {
    if (statement.action == Statement::Action::kOverride) return OverrideIds(statement);
    for (const auto& [number, name] : NumberEntries(*statement.type, context_.version, mistake_)) {
      Message* message = Find(name);
      if (message == nullptr) continue;
      if (message->id) mistake_.Report(name, "{} already has an id", Quoted(name));
      message->id = Id({Literal::Kind::kNumber, name, number, number});
    }
  }

  void OverrideIds(const Statement& statement) {
    program_.words_that_referred.insert(statement.keyword.data());
    for (const MemberSyntax& entry : statement.type->members) {
      Message* message = entry.versions.Contains(context_.version) ? Find(entry.name()) : nullptr;
      if (message == nullptr) continue;
      const Literal id = entry.number.value_or(entry.keys.front());
      message->is_removed = id.word == kNoId;
      if (!message->is_removed) message->id = Id(id);
    }
  }

  Message* Find(Word name) {
    const auto found = messages_.find(name);
    if (found != messages_.end()) return &found->second;
    mistake_.Report(name, "there is no message called {} in this phase and direction",
                    Quoted(name));
    return nullptr;
  }

  uint32_t Id(const Literal& id) {
    if (id.kind == Literal::Kind::kNumber && id.first == id.last && id.first >= 0 &&
        id.first <= kMaxMessageId) {
      return static_cast<uint32_t>(id.first);
    }
    mistake_.Report(id.word, "an id must be one number from 0 to {}", kMaxMessageId);
    return 0;
  }

  const Schema& schema_;
  Context context_;
  Program& program_;
  FirstMistake& mistake_;
  std::map<Word, Message> messages_;
  std::vector<const Statement*> patches_;
};

void CompileTables(const Schema& schema, int version, TypeCompiler& types, Program& program,
                   FirstMistake& mistake) {
  bool has_phases = false;
  bool has_directions = false;
  for (const Statement& statement : schema.statements()) {
    has_phases = has_phases || statement.phase.has_value();
    has_directions = has_directions || statement.from_client.has_value();
  }
  for (size_t phase = 0; phase < kPhaseCount; ++phase) {
    for (const bool from_client : {false, true}) {
      const Context context{version, from_client, static_cast<Phase>(phase)};
      const Context alike{version, from_client && has_directions,
                          has_phases ? context.phase : Phase::kPlay};
      size_t& index = program.table_index[Program::IndexOf(context)];
      if (Program::IndexOf(alike) != Program::IndexOf(context)) {
        index = program.table_index[Program::IndexOf(alike)];
        continue;
      }
      index = program.tables.size();
      program.tables.push_back(TableCompiler(schema, context, program, mistake).Compile(types));
    }
  }
}

}  // namespace

Result<Program> Compile(const Schema& schema, int version, Natives natives) {
  Program program;
  FirstMistake mistake;
  TypeCompiler types(schema, version, natives, program, mistake);
  types.CompileNamedTypes();
  CompileTables(schema, version, types, program, mistake);
  if (!mistake.found()) {
    types.Finish();
    return program;
  }
  if (schema.versions().size() == 1) return schema.Explain(mistake);
  return Fail("{} (in version {})", schema.Explain(mistake).error().message, version);
}

Status Validate(const Schema& schema, Natives natives) {
  std::set<const char*> referred;
  std::map<const char*, Word> doubtful_keys;
  for (const int version : schema.versions()) {
    Result<Program> program = Compile(schema, version, natives);
    if (!program) return Forward(program);
    referred.merge(program->words_that_referred);
    doubtful_keys.merge(program->keys_that_did_not);
  }

  FirstMistake mistake;
  for (const Statement& statement : schema.statements()) {
    if (statement.action == Statement::Action::kDefine ||
        referred.contains(statement.keyword.data()))
      continue;
    mistake.Report(statement.path.empty() ? statement.keyword : statement.path.back(),
                   "this {} reaches nothing: none of its versions has {}", statement.keyword,
                   statement.path.empty() ? "such ids" : Quoted(Join(statement.path, ".")));
  }
  for (const auto& [start, key] : doubtful_keys) {
    if (!referred.contains(start))
      mistake.Report(key, "{} is not a value of the matched field in any version", Quoted(key));
  }
  if (mistake.found()) return schema.Explain(mistake);
  return {};
}

}  // namespace wiretape::schema
