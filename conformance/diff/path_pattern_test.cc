#include "conformance/diff/path_pattern.h"

#include <gmock/gmock.h>

namespace wiretape::diff {
namespace {

const std::vector<PathStep>& HealthPath() {
  static const std::vector<PathStep> kPath = {{"entity_metadata"}, {"metadata", "9"}, {"value"}};
  return kPath;
}

TEST(PathPatternTest, MatchesTheEndOfAPath) {
  for (const char* text : {"value", "metadata.value", "metadata[9].value", "metadata[].value",
                           "entity_metadata.*.value", "*"}) {
    EXPECT_TRUE(PathPattern::Parse(text).value().Matches(HealthPath())) << text;
  }
  for (const char* text : {"metadata", "metadata[8].value", "entity_metadata.value", "*.*.*.*"})
    EXPECT_FALSE(PathPattern::Parse(text).value().Matches(HealthPath())) << text;
}

TEST(PathPatternTest, AKeyMayHoldDots) {
  const std::vector<PathStep> list = {{"UpdateAttributes"}, {"attributes"}};
  EXPECT_THAT(PathPattern::Parse("attributes[minecraft:player.hunger].value").value().KeysFor(list),
              testing::ElementsAre("minecraft:player.hunger"));
}

TEST(PathPatternTest, WhatIsNoPatternIsRefused) {
  for (const char* text : {"", ".", "a.", ".a", "a..b", "a[", "a[1]b", "[1]", "a,b", "a b"})
    EXPECT_FALSE(PathPattern::Parse(text)) << text;
}

}  // namespace
}  // namespace wiretape::diff
