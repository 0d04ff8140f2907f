// Each file in reproducers/TARGET/ once made that target fail.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "core/io/input.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {
namespace {

TEST(ReproducersTest, NoneFailsAgain) {
  int run = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator("tools/fuzz/reproducers")) {
    if (file.is_directory()) continue;
    const std::string folder = file.path().parent_path().filename();
    const auto target = std::ranges::find(AllTargets(), folder, &Target::name);
    ASSERT_NE(target, AllTargets().end()) << file;
    fmt::print(stderr, "{}\n", file.path().string());
    target->Run(Input::Open(file.path()).value().Peek(kMiB));
    ++run;
  }
  EXPECT_GT(run, 0);
}

}  // namespace
}  // namespace wiretape::fuzz
