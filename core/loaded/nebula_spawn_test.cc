// The language is held against a codec that was written without it, on vectors that Nebula wrote.

#include <gmock/gmock.h>

#include "core/loaded/schema_file.h"
#include "core/loaded/test_schema.h"
#include "core/nebula/codec.h"
#include "core/testing/vectors.h"

namespace wiretape::loaded {
namespace {

// The compiled codec spells out a container's kind, and has null for some values that are empty.
Value AsTheCompiledCodecHasIt(Value fields) {
  const Value container = fields["container"];
  const int64_t index = container["index"].integer();
  Value spelt = Value::Object({{"kind", "static"}, {"index", index}});
  if (index == 0xffff) spelt = Value::Object({{"kind", "none"}});
  if (!container["id"].is_null())
    spelt =
        Value::Object({{"kind", index == 0xfffe ? "dynamic" : "runtime"}, {"id", container["id"]}});
  fields.Set("container", spelt);
  for (const std::string_view name : {"audience", "maps", "owner_claims"}) {
    Value* value = fields.Find(name);
    if (value != nullptr && value->text().empty() && value->size() == 0) *value = {};
  }
  return fields;
}

TEST(NebulaSpawnTest, TheSchemaAgreesWithTheCompiledCodecInEveryVersion) {
  const auto codec =
      Compiled(ReadSchemaFile("core/loaded/testdata/nebula_spawn.wire").value()->text).value();
  int compared = 0;
  for (const Value& vector : ReadJsonLines("corpora/nebula/vectors/spawn.jsonl")) {
    const auto writer = static_cast<int>(vector["protocol"].integer());
    if (vector["message"].text() != "EntitySpawn" || !codec->Knows(writer)) continue;
    SCOPED_TRACE(vector["name"].text());
    const Buffer bytes = HexOf(vector);
    EXPECT_EQ(CheckRoundTrip(*codec, {writer}, bytes), Outcome::kOk);
    for (const int reader : codec->traits().versions) {
      const Inspection ours = codec->Inspect({reader}, bytes);
      const Inspection theirs = nebula::GetCodec().Inspect({reader}, bytes);
      EXPECT_EQ(Differs(theirs.fields, AsTheCompiledCodecHasIt(ours.fields)), "") << reader;
      EXPECT_EQ(ToHex(ours.tail), ToHex(theirs.tail));
      ++compared;
    }
  }
  EXPECT_GE(compared, 67 * 7);
}

}  // namespace
}  // namespace wiretape::loaded
