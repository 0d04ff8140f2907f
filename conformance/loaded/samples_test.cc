#include "conformance/loaded/samples.h"

#include <gmock/gmock.h>

#include <set>

#include "core/loaded/test_schema.h"
#include "core/value/json.h"

namespace wiretape::loaded {
namespace {

// The fields of each sample of the message m.
std::vector<Value> SampledFields(std::string_view schema) {
  const auto codec = GameCodec(schema);
  std::vector<Value> all;
  for (const Buffer& bytes :
       SamplesOf(*codec, {1}, *codec->CatalogFor({1})->Find("m"), Random(1)).messages)
    all.push_back(codec->Inspect({1}, bytes).fields);
  return all;
}

TEST(SamplesTest, TheyReachABranchThatNoDrawWould) {
  const std::vector<Value> samples = SampledFields(R"(message m id 1 {
    a: u32, b: u32, word: text(u8)
    x if a == 123456789: { y if b > 4000000000: match word { "open sesame": { found: u8 }, else: nothing } }
  })");
  EXPECT_TRUE(std::ranges::any_of(
      samples, [](const Value& fields) { return fields["x"]["y"]["found"].is_number(); }));
}

TEST(SamplesTest, TheyTakeEveryCaseAndOnlyNamedValues) {
  std::string names;
  for (int i = 0; i < 300; ++i) names += fmt::format("v{}, ", i);
  std::set<std::string> seen;
  for (const Value& fields : SampledFields("message m id 1 { e: enum u16 { " + names + "} }"))
    seen.insert(fields["e"].text());
  EXPECT_EQ(seen.size(), 300);
  EXPECT_FALSE(seen.contains(""));
}

TEST(SamplesTest, CountsAgreeWithTheirListsAndRecursionEnds) {
  const std::vector<Value> samples = SampledFields(R"(
    type Tree { children: [Tree; u8] }
    message m id 1 { n: u32, a: [u8; n], b: bytes(n * 2), c: [{ more: bool }; while more], tree: Tree })");
  std::set<size_t> lengths;
  for (const Value& fields : samples) lengths.insert(fields["a"].size());
  EXPECT_THAT(lengths, testing::IsSupersetOf({0, 1, 2}));
}

TEST(SamplesTest, AMessageThatCannotBeValidHasNone) {
  EXPECT_THAT(SampledFields(R"(message m id 1 { a: invalid "never" })"), testing::IsEmpty());
}

}  // namespace
}  // namespace wiretape::loaded
