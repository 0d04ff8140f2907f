// libFuzzer's entry to the target that WIRETAPE_FUZZ_TARGET names.

#include <algorithm>
#include <cstdlib>

#include "tools/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace wiretape::fuzz;
  static const Target kTarget = [] {
    const char* name = std::getenv("WIRETAPE_FUZZ_TARGET");
    const auto found = std::ranges::find(AllTargets(), name != nullptr ? name : "", &Target::name);
    Insist(found != AllTargets().end(), "WIRETAPE_FUZZ_TARGET names a target");
    return *found;
  }();
  kTarget.Run({data, size});
  return 0;
}
