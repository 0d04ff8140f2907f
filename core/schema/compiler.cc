#include "core/schema/compiler.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/base/near_miss.h"
#include "core/base/text.h"
#include "core/codec/codec.h"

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
    if (schema_.is_users()) program_.headers.push_back(types.CompileHeader(FindHeader()));
    Program::Table table;
    for (const auto& [name, message] : messages_) {
      if (message.is_removed) continue;
      if (!message.id) {
        mistake_.Report(name, "the message {} has no id; write \"id\" and a number after its name",
                        Quoted(name));
      }
      const uint32_t id = message.id.value_or(0);
      Node* root = schema_.is_users() ? types.CompileMessage(*message.definition, patches,
                                                             program_.headers.back(), id)
                                      : types.CompileMessage(*message.definition, patches);
      table.push_back({id, name, root, message.definition});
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
      if (mistake_.found()) return;
      if (statement.subject == subject && statement.AppliesTo(context_)) visit(statement);
    }
  }

  const Statement* FindHeader() {
    const Statement* header = nullptr;
    ForEach(Statement::Subject::kHeader, [&](const Statement& statement) {
      if (header != nullptr) {
        mistake_.Report(statement.keyword, "there is already a header at {}",
                        schema_.PlaceOf(header->keyword));
      }
      header = &statement;
    });
    return header;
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
    if (mistake_.found()) return nullptr;
    std::vector<Word> names;
    names.reserve(messages_.size());
    for (const auto& [known, message] : messages_) names.push_back(known);
    mistake_.Report(name, "there is no message called {} in this phase and direction{}",
                    Quoted(name), DidYouMean(name, names));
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
  if (std::ranges::count(schema.declarations().roles, kClientRole) == 0) has_directions = false;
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

void CompileBlobs(const Schema& schema, TypeCompiler& types, Program& program) {
  for (const Statement& statement : schema.statements()) {
    if (statement.subject != Statement::Subject::kPrefab &&
        statement.subject != Statement::Subject::kMethod) {
      continue;
    }
    program.blobs.push_back({.name = statement.path.front(),
                             .root = types.CompileMessage(statement, {}),
                             .definition = &statement});
  }
}

// Finds the words that no version has a use for.
class UnusedWords {
 public:
  void Add(Program& program) {
    referred_.merge(program.words_that_referred);
    doubtful_keys_.merge(program.keys_that_did_not);
    program.words_that_referred.clear();
    program.keys_that_did_not.clear();
  }

  Status Check(const Schema& schema) const {
    FirstMistake mistake;
    for (const Statement& statement : schema.statements()) {
      if (statement.action == Statement::Action::kDefine ||
          referred_.contains(statement.keyword.data()))
        continue;
      mistake.Report(statement.path.empty() ? statement.keyword : statement.path.back(),
                     "this {} reaches nothing: none of its versions has {}", statement.keyword,
                     statement.path.empty() ? "such ids" : Quoted(Join(statement.path, ".")));
    }
    for (const auto& [start, key] : doubtful_keys_) {
      if (referred_.contains(start)) continue;
      mistake.Report(key.first, "{} is not a value of the matched field in any version{}",
                     Quoted(key.first), key.second);
    }
    if (mistake.found()) return schema.Explain(mistake);
    return {};
  }

 private:
  std::set<const char*> referred_;
  decltype(Program::keys_that_did_not) doubtful_keys_;
};

}  // namespace

Result<Program> Compile(const Schema& schema, int version, Natives natives, size_t max_bytes) {
  Program program;
  FirstMistake mistake;
  TypeCompiler types(schema, version, natives, program, max_bytes, mistake);
  if (!schema.is_users()) types.CompileNamedTypes();
  CompileTables(schema, version, types, program, mistake);
  CompileBlobs(schema, types, program);
  if (schema.is_users()) types.CompileUnusedTypes();
  if (!mistake.found()) {
    types.Finish();
    return program;
  }
  if (schema.versions().size() == 1) return schema.Explain(mistake);
  return Fail("{} (in version {})", schema.Explain(mistake).error().message, version);
}

Status Validate(const Schema& schema, Natives natives) {
  UnusedWords unused;
  for (const int version : schema.versions()) {
    Result<Program> program = Compile(schema, version, natives);
    if (!program) return Forward(program);
    unused.Add(*program);
  }
  return unused.Check(schema);
}

Result<std::deque<Program>> CompileAll(const Schema& schema, size_t max_bytes) {
  std::deque<Program> programs;
  UnusedWords unused;
  for (const int version : schema.versions()) {
    Result<Program> program = Compile(schema, version, {}, max_bytes);
    if (!program) return Forward(program);
    max_bytes -= std::min(max_bytes, program->bytes);
    unused.Add(*program);
    programs.push_back(std::move(*program));
  }
  if (Status checked = unused.Check(schema); !checked) return Forward(checked);
  return programs;
}

}  // namespace wiretape::schema
