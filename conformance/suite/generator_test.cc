// Every layout of every Minecraft version, tried on messages generated from it.

#include "conformance/suite/generator.h"

#include <gtest/gtest.h>

#include <set>

#include "core/bedrock/codec.h"
#include "core/beta/codec.h"
#include "core/java/codec.h"
#include "core/protocol/protocol_list.h"
#include "core/testing/vectors.h"

namespace wiretape {
namespace {

TEST(GeneratorTest, EveryLayoutKeepsTheCodecsPromises) {
  constexpr int kMessagesPerLayout = 4;
  Random random(1);
  std::set<const Layout*> tried;
  for (const Codec* of_edition : {&java::GetCodec(), &bedrock::GetCodec(), &beta::GetCodec()}) {
    const Codec& codec = *of_edition;
    for (const int version : codec.traits().versions) {
      for (const Context context : codec.ContextsOf(version)) {
        for (const MessageType* type : codec.CatalogFor(context)->types()) {
          if (type->layout == nullptr || tried.contains(type->layout)) continue;
          tried.insert(type->layout);
          SCOPED_TRACE(fmt::format("{} {} {}", codec.name(), version, type->name));
          for (int i = 0; i < kMessagesPerLayout; ++i) {
            const auto bytes = Generate(codec, context, *type, {}, Variation::kEveryBranch, random);
            ASSERT_TRUE(bytes);
            EXPECT_EQ(CheckRoundTrip(codec, context, *bytes), Outcome::kOk);
            if (i == 0) CheckMutations(codec, context, *bytes);
          }
        }
      }
    }
  }
  EXPECT_GT(tried.size(), 1000);
}

TEST(GeneratorTest, OnlyOneVariationEntersALayoutOnTrust) {
  const Codec& codec = java::GetCodec();
  const MessageType& type = *codec.CatalogFor({769})->Find("entity_metadata");
  const auto count_on_trust = [&](Variation variation) {
    Random random(1);
    int count = 0;
    for (int i = 0; i < 300; ++i) {
      Arena arena;
      const Buffer bytes = Generate(codec, {769}, type, {}, variation, random).value();
      count += codec.Decode({769}, bytes, arena).on_trust ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(count_on_trust(Variation::kRandom), 0);
  EXPECT_GT(count_on_trust(Variation::kEveryBranch), 0);
}

}  // namespace
}  // namespace wiretape
