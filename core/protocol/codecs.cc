#include "core/protocol/codecs.h"

#include <array>

#include "core/base/text.h"
#include "core/bedrock/codec.h"
#include "core/beta/codec.h"
#include "core/java/codec.h"
#include "core/nebula/codec.h"

namespace wiretape {

std::span<const Codec* const> AllCodecs() {
  static const auto kCodecs = std::to_array<const Codec*>(
      {&nebula::GetCodec(), &bedrock::GetCodec(), &java::GetCodec(), &beta::GetCodec()});
  return kCodecs;
}

const Codec* FindCodec(std::string_view protocol) {
  for (const Codec* codec : AllCodecs()) {
    if (codec->name() == protocol) return codec;
  }
  return nullptr;
}

Result<const Codec*> CodecNamed(std::string_view protocol) {
  if (const Codec* codec = FindCodec(protocol)) return codec;
  std::vector<std::string_view> names;
  for (const Codec* codec : AllCodecs()) names.push_back(codec->name());
  return Fail("unknown protocol {}; use one of: {}", Quoted(protocol), Join(names));
}

}  // namespace wiretape
