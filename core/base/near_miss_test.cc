#include "core/base/near_miss.h"

#include <gtest/gtest.h>

#include <array>

namespace wiretape {
namespace {

constexpr auto kKnownWords = std::to_array<std::string_view>({"entity", "epoch", "id"});

TEST(NearMissTest, ASlipOrAnotherCaseFindsTheWord) {
  for (const std::string_view typed : {"entiy", "entitty", "etnity", "ENTITY"})
    EXPECT_EQ(DidYouMean(typed, kKnownWords), R"(; did you mean "entity"?)") << typed;
}

TEST(NearMissTest, AnotherWordFindsNothing) {
  for (const std::string_view typed : {"owner", "ix", "", "epoch"})
    EXPECT_EQ(DidYouMean(typed, kKnownWords), "") << typed;
}

}  // namespace
}  // namespace wiretape
