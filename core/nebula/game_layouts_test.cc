#include "core/nebula/game_layouts.h"

#include <gmock/gmock.h>

#include "core/nebula/codec.h"
#include "core/testing/script.h"

namespace wiretape::nebula {
namespace {

Result<std::unique_ptr<GameLayouts>> LayoutsOf(std::string_view text) {
  return GameLayouts::Make(
      schema::Schema::LoadUsers("game.wire", fmt::format("extends nebula\n{}", text)).value(),
      SIZE_MAX);
}

// From the test vectors of FNV-1a.
TEST(GameLayoutsTest, AMethodsIdIsTheHashOfItsName) { EXPECT_EQ(MethodHash("foobar"), 0xbf9cf968); }

TEST(GameLayoutsTest, VariablesHaveTheLayoutOfTheirEntitysSpawn) {
  const auto layouts = LayoutsOf("prefab Tank id 3 { health: u8 }").value();
  Arena arena;
  const auto message = [&](std::string_view name, std::string_view fields) {
    const Value content = Value::Object({{"message", name}, {"fields", QuotedJson(fields)}});
    return GetCodec().Decode({25}, arena.Copy(GetCodec().EncodeFields({25}, content).value()),
                             arena);
  };
  const Message change = message("EntityVars", "{'net_id':'9','vars':'07'}");
  KindsOfEntities kinds(1);
  EXPECT_FALSE(layouts->BlobIn(change, kinds));
  layouts->NoteKind(message("EntitySpawn", "{'net_id':'9','prefab_id':3}"), kinds);
  EXPECT_EQ(layouts->BlobIn(change, kinds).value().name, "Tank");
}

TEST(GameLayoutsTest, WhatWouldHaveNoEffectIsAMistake) {
  EXPECT_THAT(LayoutsOf("message m id 1 {}").error().message,
              testing::HasSubstr("only type, prefab and method"));
  EXPECT_THAT(LayoutsOf("method m { pin: u32 @secret }").error().message,
              testing::HasSubstr("the only marks"));
  EXPECT_THAT(LayoutsOf("prefab A id 1 {}\nprefab B id 1 {}").error().message,
              testing::HasSubstr("has the id 1"));
}

}  // namespace
}  // namespace wiretape::nebula
