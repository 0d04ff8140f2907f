#include "recorder/input/recorders.h"

#include <algorithm>

#include "recorder/bedrock/recorder.h"
#include "recorder/beta/recorder.h"
#include "recorder/java/recorder.h"
#include "recorder/nebula/recorder.h"

namespace wiretape {

std::span<const Recorder> AllRecorders() {
  static const std::array kRecorders = {nebula::GetRecorder(), bedrock::GetRecorder(),
                                        java::GetRecorder(), beta::GetRecorder()};
  return kRecorders;
}

const Recorder* FindRecorder(std::string_view protocol) {
  const std::span<const Recorder> all = AllRecorders();
  const auto found = std::ranges::find(all, protocol, &Recorder::protocol);
  return found != all.end() ? &*found : nullptr;
}

}  // namespace wiretape
