#include "protocols/schema_loader.h"

#include <gmock/gmock.h>

#include "core/trace/trace_reader.h"
#include "core/trace/trace_writer.h"

namespace wiretape {
namespace {

std::shared_ptr<Link> LinkThatCarries(std::string text, uint32_t id = 0) {
  auto link = std::make_shared<Link>();
  link->id = id;
  link->protocol = "game";
  link->version = 1;
  link->schema = std::make_shared<SchemaFile>("game.wire", std::move(text));
  return link;
}

std::string SchemaOfMessage(int number) {
  return fmt::format("protocol game\nmessage m{} id 1 {{}}", number);
}

TEST(SchemaLoaderTest, EachLinkOfATraceIsReadWithItsOwnSchema) {
  // More than one chunk can hold.
  constexpr int kSchemas = 20;
  MemorySink sink;
  TraceWriter writer(sink);
  const Buffer payload = {1};
  for (int i = 0; i < kSchemas; ++i)
    ASSERT_TRUE(
        writer.Write({.link = LinkThatCarries(SchemaOfMessage(i), i).get(), .payload = payload}));
  ASSERT_TRUE(writer.Finish());

  const ProtocolList protocols({}, LoadSchema);
  TraceReader reader(Input::FromBytes("trace", std::move(sink.bytes)));
  const std::vector<OwnedRecord> records = ReadAll(reader).value();
  ASSERT_EQ(records.size(), kSchemas);
  for (int i = 0; i < kSchemas; ++i) {
    const Record record = records[i].view();
    EXPECT_EQ(protocols.CodecOf(*record.link)->Inspect(record.context(), payload).type->name,
              fmt::format("m{}", i));
  }
}

TEST(SchemaLoaderTest, ACarriedSchemaThatIsWrongOrOneTooManyIsNamed) {
  const ProtocolList protocols({}, LoadSchema);
  const auto problem = [&](std::string text) {
    return protocols.ProblemWithSchemaOf(*LinkThatCarries(std::move(text)));
  };
  EXPECT_THAT(problem("protocol game\nimport \"other.wire\""),
              testing::StartsWith("game.wire:2:9: "));
  for (int i = 1; i < int{ProtocolList::kMaxCarriedSchemas}; ++i)
    EXPECT_EQ(problem(SchemaOfMessage(i)), "");
  EXPECT_THAT(problem(SchemaOfMessage(0)), testing::HasSubstr("the limit of 32"));
}

TEST(SchemaLoaderTest, ABuiltInProtocolCannotBeReplaced) {
  const auto mistake = [](std::string text) {
    return LoadSchema(std::make_shared<SchemaFile>("a.wire", std::move(text)), "a.wire", SIZE_MAX)
        .error()
        .message;
  };
  EXPECT_EQ(mistake("protocol java\nmessage m id 1 {}"),
            "a.wire:1:10: java is a built-in protocol; choose another name");
  EXPECT_EQ(mistake("extends java"), R"(a.wire:1:9: only nebula can be extended, not "java")");
}

}  // namespace
}  // namespace wiretape
