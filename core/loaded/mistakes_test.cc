#include <gmock/gmock.h>

#include "core/loaded/test_schema.h"

namespace wiretape::loaded {
namespace {

// The text starts on line 2.
std::string MistakeAfterName(std::string_view text) {
  const auto codec = Compiled(fmt::format("protocol game\n{}", text));
  return codec ? "" : codec.error().message;
}

struct Mistake {
  std::string_view text;
  std::string_view place;
  std::string_view cause;
};

TEST(MistakesTest, EachNamesItsPlaceItsCauseAndAnyNearMiss) {
  constexpr auto kMistakes = std::to_array<Mistake>({
      {"mesage m id 1 {}", "2:1", R"(did you mean "message"?)"},
      {"message m id 1 { a: uint8 }", "2:21", R"(did you mean "u8"?)"},
      {"type Vector = u8\nmessage m id 1 { a: Vectr }", "3:21", R"(did you mean "Vector"?)"},
      {"message m id 1 { count: u8, a: [u8; cuont] }", "2:37", R"(did you mean "count"?)"},
      {"message m id 1 from sever {}", "2:21", R"(did you mean "server"?)"},
      {"message m id 1 @spwan { a: u8 @entity }", "2:17", R"(did you mean "spawn"?)"},
      {"framing udb", "2:9", R"(did you mean "udp"?)"},
      {"message m id 256 {}", "2:9", "declare a header"},
      {"message m id 1 @spawn {}", "2:9", "must have @entity"},
      {"message m id 1 { a: f32 @epoch }", "2:26", "is for an integer"},
      {"message m id 1 { a: u8 = 256 }", "2:26", "no value of the field"},
      {"message m id 1 { section { a: u8 }, b: u8 }", "2:37", "only another section"},
      {"header { a: u8 }\nmessage m id 1 {}", "2:1", "must have @id"},
      {"compatible 1 2\nmessage m id 1 {}", "2:14", "there is no version 2"},
      {"framing tcp\nmessage m id 1 { a: rest }", "3:9", "nothing says where"},
      {"message m id 1 { a: u8 since 2 }", "2:24", "as in: x since 2: u8"},
      {"message m id 1 {} // note", "2:19", "a comment starts with #"},
      {"message m id 1\n{}", "2:15", "must be on the same line"},
      {"message m id 1 { a: quantised(u8, 0, 1) }", "2:21", R"(did you mean "quantized"?)"},
      {"link client to server port 1", "2:6", "as in: framing udp"},
      {"message m id 1 { a: text(u8) @secret @node }", "2:39", "gets blanked"},
      {"message m id 1 { a: u8 @secret, b if a: u8 }", "2:38", "gets blanked"},
      {"message m id 1 { a: u8 @entity, b: u8 @epoch, c: u8 @epoch }", "2:9",
       "two fields with @epoch"},
      {"message m id 1 { a: [u8 @entity; 2], b: [u8 @epoch; 2] }", "2:9",
       "an @epoch with no @entity"},
      {"import \"/etc/passwd\"", "2:9", "must be one file"},
  });
  for (const auto& [text, place, cause] : kMistakes) {
    EXPECT_THAT(MistakeAfterName(text),
                testing::AllOf(testing::StartsWith(fmt::format("game.wire:{}: ", place)),
                               testing::HasSubstr(cause)));
  }
}

TEST(MistakesTest, ASchemaThatWouldExplodeIsRefused) {
  std::string doubling = "type T0 { a: u8 }\n";
  for (int i = 1; i < 60; ++i)
    doubling += fmt::format("type T{0} {{ a: T{1}, b: T{1} }}\n", i, i - 1);
  EXPECT_THAT(MistakeAfterName(doubling + "message m id 1 { t: T59 }"),
              testing::HasSubstr("over the limit"));
  EXPECT_THAT(MistakeAfterName("message m id 1 { a: [[u8; 60000]; 60000] }"),
              testing::HasSubstr("over the limit"));
  EXPECT_THAT(MistakeAfterName("message " + std::string(200, 'm')),
              testing::HasSubstr("limit of 128 letters"));
  EXPECT_THAT(MistakeAfterName("message m id 1 { a: " + std::string(5000, '(')),
              testing::HasSubstr("nested deeper"));
}

}  // namespace
}  // namespace wiretape::loaded
