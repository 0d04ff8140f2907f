#include "core/schema/schema_codec.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {

// The text of a schema, then a zero byte, then a message of its first version.
void FuzzSchema(std::string_view /*protocol*/, ByteView input) {
  const size_t end = std::min(AsText(input).find('\0'), input.size());
  const std::array<EmbeddedFile, 1> files = {{{"fuzz.wire", AsText(input.first(end))}}};
  const Result<schema::Schema> schema = schema::Schema::Load("fuzz.wire", files);
  const Status valid = schema ? schema::Validate(*schema) : Forward(schema);
  if (!valid)
    return Insist(valid.error().message.starts_with("fuzz.wire:"), "a mistake has a place");

  const schema::SchemaCodec codec({.name = "fuzz", .versions = schema->versions()},
                                  {files, "fuzz.wire"});
  const Context context{schema->versions().front()};
  const ByteView bytes = input.subspan(std::min(end + 1, input.size()));
  Arena arena;
  const Message message = codec.Decode(context, bytes, arena);
  Insist(codec.Inspect(context, bytes).outcome == message.outcome, "inspecting and decoding agree");
  if (!message.decoded()) return;
  ByteWriter out;
  codec.Encode(context, message, out);
  Insist(!out.failed() && Equal(out.bytes(), bytes), "encoding gives the same bytes");
}

}  // namespace wiretape::fuzz
