#include "conformance/suite/distinctive_values.h"

#include <gmock/gmock.h>

#include <bit>
#include <functional>
#include <set>

#include "conformance/suite/built_suite.h"
#include "core/beta/codec.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

bool Finds(const Value& value, std::string_view rendering, std::span<const double> units = {}) {
  return Sought{.value = value, .units = units}.IsIn(QuotedJson(rendering));
}

TEST(SoughtTest, AnIntegerIsFoundHoweverItIsSpelt) {
  const Value wide = Value::Wide(int64_t{0x1122334455667788});
  EXPECT_TRUE(Finds(wide, "{'a':[{'b':1234605616436508552}]}"));
  EXPECT_TRUE(Finds(wide, "['1234605616436508552']"));
  EXPECT_TRUE(Finds(wide, "{'1234605616436508552':null}"));
  EXPECT_TRUE(Finds(wide, "[287454020,1432778632]"));
  EXPECT_TRUE(Finds(wide, "{'low':1432778632,'high':287454020,'unsigned':false}"));
  EXPECT_TRUE(Finds(Value::Wide(-300), "[-300.0]"));
}

TEST(SoughtTest, AnIntegerThatWasCutRoundedOrGivenAnotherSignIsNot) {
  const Value wide = Value::Wide(int64_t{0x1122334455667788});
  EXPECT_FALSE(Finds(wide, "[1432778632]"));
  EXPECT_FALSE(Finds(wide, "[1.2346056164365086e18]"));
  EXPECT_FALSE(Finds(Value::Wide(-300), "[65236, 300, '65236']"));
  EXPECT_FALSE(Finds(Value::Wide(-300), "null"));
}

TEST(SoughtTest, AnIntegerMayBeInOneOfTheProtocolsUnits) {
  constexpr std::array kUnits = {1.0 / 32};
  EXPECT_TRUE(Finds(Value::Wide(2192), "[68.5]", kUnits));
  EXPECT_FALSE(Finds(Value::Wide(2192), "[68.5]"));
  EXPECT_FALSE(Finds(Value::Wide(2192), "[68.53125]", kUnits));
}

TEST(SoughtTest, AFloatIsComparedAtItsOwnWidth) {
  EXPECT_TRUE(Finds(67.9169921875, "[67.91699]"));
  EXPECT_FALSE(Finds(67.9169921875, "[67.9375]"));
  EXPECT_TRUE(Finds(2097152.015625, "['2097152.015625']"));
  EXPECT_FALSE(Finds(2097152.015625, "[2097152.0]"));
}

// Reads a toy Move as `read` does, and renders it under names of its own.
class MoveDescriber : public Implementation {
 public:
  explicit MoveDescriber(std::function<Value(ByteView)> read) : read_(std::move(read)) {}

  Scope scope() const override { return {"t", {{"toy", {1}, {Operation::kDescribe}, {"Move"}}}}; }
  Result<Value> Describe(const Dialect& /*dialect*/, ByteView bytes) override {
    return Value::Object({{"who", Load<uint32_t>(&bytes[1])},
                          {"where", read_(bytes.subspan(5))},
                          {"whom", Load<uint32_t>(&bytes[7])}});
  }

 private:
  std::function<Value(ByteView)> read_;
};

std::vector<std::string> FailuresOfReadingX(std::function<Value(ByteView)> read) {
  const auto testee =
      InProcessTestee(toy::Protocols(), std::make_unique<MoveDescriber>(std::move(read))).value();
  const std::vector<Case> cases = BuildSuite(toy::Protocols(), testee->scope(), 1).value();
  const Run run = RunCases(cases, *testee, [](size_t /*done*/) {});
  std::vector<std::string> failures;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (run.results[i].status != CaseResult::kPassed) failures.push_back(cases[i].name);
  }
  return failures;
}

TEST(DescribeTest, AWrongWidthSignByteOrderOrZigzagFailsThatFieldAlone) {
  const std::string positive = "generated/toy/1/Move/x-positive/describe";
  const std::string top_bit = "generated/toy/1/Move/x-top-bit/describe";
  using testing::ElementsAre;
  EXPECT_THAT(FailuresOfReadingX([](ByteView x) { return Load<int16_t>(x.data()); }),
              ElementsAre());
  EXPECT_THAT(FailuresOfReadingX([](ByteView x) { return Load<uint16_t>(x.data()); }),
              ElementsAre(top_bit));
  EXPECT_THAT(FailuresOfReadingX([](ByteView x) { return x[0]; }), ElementsAre(positive, top_bit));
  EXPECT_THAT(FailuresOfReadingX([](ByteView x) { return LoadBig<int16_t>(x.data()); }),
              ElementsAre(positive, top_bit));
  EXPECT_THAT(FailuresOfReadingX([](ByteView x) {
                const int bits = Load<uint16_t>(x.data());
                return (bits >> 1) ^ -(bits & 1);
              }),
              ElementsAre(positive, top_bit));
}

TEST(DescribeTest, IdsQuantitiesAndFloatsAreRequiredAndTheRestIsRecommended) {
  static constexpr auto kQuantities = std::to_array<std::string_view>({"x", "yaw"});
  const SuitePart part{.reads_any_value = false, .hints = {.quantities = kQuantities}};
  const BuiltSuite suite({.codec = beta::GetCodec(), .suite = &part},
                         {"beta", {14}, {Operation::kDescribe}});
  const auto level = [&](std::string_view name) {
    return suite.LevelOf(fmt::format("generated/beta/14/{}/describe", name));
  };
  EXPECT_EQ(level("spawn_player/entity_id-positive"), "required");
  EXPECT_EQ(level("spawn_player/entity_id-top-bit"), "recommended");
  EXPECT_EQ(level("spawn_player/x-top-bit"), "required");
  EXPECT_EQ(level("spawn_player/yaw-positive"), "recommended");
  EXPECT_EQ(level("spawn_player/held_item-positive"), "recommended");
  EXPECT_EQ(level("spawn_player/username-text"), "recommended");
  EXPECT_EQ(level("spawn_player/pitch-positive"), "absent");
  EXPECT_EQ(level("explosion/radius-real"), "required");
  EXPECT_THAT(suite.OurOwnFailures(), testing::IsEmpty());
}

}  // namespace
}  // namespace wiretape
