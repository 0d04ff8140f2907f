#include "core/nebula/game_layouts.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/nebula/entity_epoch.h"
#include "core/nebula/messages.h"
#include "core/schema/compiler.h"

namespace wiretape::nebula {
namespace {

using schema::Statement;

void CheckIsOnlyAnExtension(const schema::Schema& schema, schema::FirstMistake& mistake) {
  constexpr std::string_view kCause =
      "a schema that extends nebula has only type, prefab and method";
  const schema::Declarations& declared = schema.declarations();
  if (!declared.protocol.empty() || declared.framing || schema.versions() != std::vector{1})
    mistake.Report(declared.extended, "{}", kCause);
  for (const Statement& statement : schema.statements()) {
    const bool is_allowed = statement.subject == Statement::Subject::kType ||
                            statement.subject == Statement::Subject::kPrefab ||
                            statement.subject == Statement::Subject::kMethod;
    if (!is_allowed || statement.action != Statement::Action::kDefine)
      mistake.Report(statement.keyword, "{}", kCause);
  }
}

// Such marks would promise what nothing does inside a blob.
bool HasMarkWithoutEffect(const schema::Node& node) {
  return node.says != 0 || (node.mark != Mark::kNone && node.mark != Mark::kRelatedEntity);
}

}  // namespace

// It is FNV-1a over UTF-16 units, and a name in a schema has only ASCII.
uint32_t MethodHash(std::string_view name) {
  constexpr uint32_t kOffsetBasis = 2166136261;
  constexpr uint32_t kPrime = 16777619;
  uint32_t hash = kOffsetBasis;
  for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * kPrime;
  return hash;
}

Result<std::unique_ptr<GameLayouts>> GameLayouts::Make(schema::Schema schema, size_t max_bytes) {
  auto layouts = std::make_unique<GameLayouts>(std::move(schema));
  schema::FirstMistake mistake;
  CheckIsOnlyAnExtension(layouts->schema_, mistake);
  if (mistake.found()) return layouts->schema_.Explain(mistake);
  auto programs = CompileAll(layouts->schema_, std::min(max_bytes, schema::kMaxCompiledBytes));
  if (!programs) return Forward(programs);
  layouts->programs_ = std::move(*programs);

  const schema::Program& program = layouts->programs_.front();
  const auto is_idle = [](const schema::Node& node) {
    return (node.says & schema::kSaysId) == 0 && HasMarkWithoutEffect(node);
  };
  if (std::ranges::any_of(program.nodes, is_idle)) {
    mistake.Report(layouts->schema_.declarations().extended,
                   "inside a blob, the only marks are @related, @incidental and @reserved");
  }
  for (const schema::Program::Message& blob : program.blobs) layouts->Add(blob, mistake);
  if (mistake.found()) return layouts->schema_.Explain(mistake);
  return layouts;
}

void GameLayouts::Add(const schema::Program::Message& blob, schema::FirstMistake& mistake) {
  const std::optional<schema::Literal>& stated = blob.definition->id;
  const bool is_prefab = blob.definition->subject == Statement::Subject::kPrefab;
  const int64_t most = is_prefab ? UINT16_MAX : UINT32_MAX;
  const int64_t id = stated ? stated->first : MethodHash(blob.name);
  if ((is_prefab && !stated) || id < 0 || id > most) {
    mistake.Report(blob.name, "write \"id\" and a number up to {} after the name", most);
    return;
  }
  auto& known = is_prefab ? prefabs_ : methods_;
  const auto [entry, is_new] = known.try_emplace(static_cast<uint32_t>(id), blob.name, *blob.root);
  if (!is_new) {
    mistake.Report(blob.name, "{} has the id {}, as {} has", Quoted(blob.name), id,
                   Quoted(entry->second.name));
  }
}

void GameLayouts::NoteKind(const Message& unit, KindsOfEntities& kinds) const {
  if (const Spawn* spawn = SpawnIn(unit)) kinds[spawn->net_id] = spawn->prefab_id;
}

std::string_view GameLayouts::NameOfKind(uint32_t prefab) const {
  const auto found = prefabs_.find(prefab);
  return found != prefabs_.end() ? found->second.name : "";
}

std::optional<LaidOutBlob> GameLayouts::Variables(uint32_t prefab, ByteView bytes) const {
  const auto found = prefabs_.find(prefab);
  if (found == prefabs_.end() || bytes.empty()) return std::nullopt;
  return LaidOutBlob{"vars", "prefab", found->second.name, &found->second.layout, bytes};
}

std::optional<LaidOutBlob> GameLayouts::Arguments(uint32_t method, ByteView bytes) const {
  const auto found = methods_.find(method);
  if (found == methods_.end()) return std::nullopt;
  return LaidOutBlob{"args", "method", found->second.name, &found->second.layout, bytes};
}

std::optional<LaidOutBlob> GameLayouts::BlobIn(const Message& unit, KindsOfEntities& kinds) const {
  if (const Spawn* spawn = SpawnIn(unit)) return Variables(spawn->prefab_id, spawn->vars);
  const auto arguments_of = [&](const auto& call) {
    return Arguments(call.method_hash, call.args);
  };
  switch (IdOf(unit)) {
    case Id::kEntityVars:
    case Id::kGhostVars: {
      const uint32_t* prefab = kinds.Find(unit.As<Vars>().net_id);
      return prefab != nullptr ? Variables(*prefab, unit.As<Vars>().vars) : std::nullopt;
    }
    case Id::kEntityRpc:
    case Id::kServerRpc:
      return arguments_of(unit.As<Rpc>());
    case Id::kAuthorityRpc:
      return arguments_of(unit.As<Call>());
    case Id::kClientRequest:
      return arguments_of(unit.As<ClientRequest>());
    case Id::kClientRequestRouted:
      return arguments_of(unit.As<RoutedRequest>().request);
    default:
      return std::nullopt;
  }
}

}  // namespace wiretape::nebula
