#include "protocols/schema_loader.h"

#include <utility>
#include <vector>

#include "conformance/loaded/rule_book.h"
#include "conformance/loaded/suite_part.h"
#include "core/base/text.h"
#include "core/loaded/codec.h"
#include "core/nebula/codec.h"
#include "core/nebula/game_layouts.h"
#include "protocols/built_in.h"
#include "recorder/loaded/recorder.h"
#include "replayer/loaded/state.h"

namespace wiretape {
namespace {

// All that the Protocol of a schema points to, and that is not a constant.
struct LoadedParts {
  std::unique_ptr<loaded::LoadedCodec> codec;
  std::vector<const Rule*> rules;
  RuleBook rule_book;
};

Result<Protocol> Extend(schema::Schema schema, size_t max_bytes) {
  const schema::Word name = schema.declarations().extended;
  if (name != nebula::GetCodec().name())
    return Fail("{}: only nebula can be extended, not {}", schema.PlaceOf(name), Quoted(name));
  Protocol protocol = *BuiltInProtocols().Find(name);
  auto layouts = nebula::GameLayouts::Make(std::move(schema), max_bytes);
  if (!layouts) return Forward(layouts);
  protocol.blobs = layouts->get();
  protocol.compiled_bytes = (*layouts)->compiled_bytes();
  protocol.parts = std::move(*layouts);
  return protocol;
}

Result<Protocol> Define(schema::Schema schema, size_t max_bytes) {
  const schema::Word name = schema.declarations().protocol;
  if (BuiltInProtocols().Find(name) != nullptr)
    return Fail("{}: {} is a built-in protocol; choose another name", schema.PlaceOf(name), name);
  auto codec = loaded::LoadedCodec::Make(std::move(schema), max_bytes);
  if (!codec) return Forward(codec);
  const auto parts = std::make_shared<LoadedParts>();
  parts->codec = std::move(*codec);
  parts->rules = loaded::RulesThatApply(*parts->codec);
  parts->rule_book = {.rules = parts->rules, .make_for = loaded::MakeRules};
  return Protocol{.codec = *parts->codec,
                  .recorder = &loaded::RecorderFor(*parts->codec),
                  .states = &loaded::kStateModel,
                  .rules = &parts->rule_book,
                  .suite = &loaded::kSuitePart,
                  .parts = parts,
                  .compiled_bytes = parts->codec->compiled_bytes()};
}

}  // namespace

Result<Protocol> LoadSchema(std::shared_ptr<const SchemaFile> file, const std::string& path,
                            size_t max_bytes) {
  Result<schema::Schema> schema = schema::Schema::LoadUsers(path, file->text);
  if (!schema) return Forward(schema);
  const auto make = schema->declarations().extended.empty() ? Define : Extend;
  Result<Protocol> protocol = make(std::move(*schema), max_bytes);
  if (protocol) protocol->schema = std::move(file);
  return protocol;
}

}  // namespace wiretape
