#include "core/loaded/test_schema.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

namespace wiretape::loaded {

Result<std::unique_ptr<LoadedCodec>> Compiled(std::string_view text) {
  Result<schema::Schema> schema = schema::Schema::LoadUsers("game.wire", std::string(text));
  if (!schema) return Forward(schema);
  return LoadedCodec::Make(std::move(*schema), SIZE_MAX);
}

std::unique_ptr<LoadedCodec> GameCodec(std::string_view text) {
  Result<std::unique_ptr<LoadedCodec>> codec = Compiled(fmt::format("protocol game\n{}", text));
  if (codec) return std::move(*codec);
  fmt::print(stderr, "{}\n", codec.error().message);
  std::abort();
}

}  // namespace wiretape::loaded
