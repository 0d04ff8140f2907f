// One question for a testee, and the answer that the runner keeps to itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/codec/codec.h"
#include "replayer/state_model.h"
#include "replayer/testee/implementation.h"

namespace wiretape {

enum class Level : uint8_t { kRequired, kRecommended };

constexpr std::string_view Name(Level level) {
  return level == Level::kRequired ? "required" : "recommended";
}

// What one reply must be. With nothing set, any reply but an error.
struct Expect {
  bool refusal = false;
  std::vector<Buffer> bytes;  // Any of these.
  Value content;              // "message" and "fields".
  std::optional<bool> dropped;
  Value state;
  std::span<const ComparedKey> entity_keys;  // What is compared of each entity in `state`.
  const ComparedList* also_compared = nullptr;
};

struct Case {
  struct Step {
    Value request;
    Expect expect;
  };

  std::string name;  // "FAMILY/PROTOCOL/VERSION/..."
  Level level = Level::kRequired;
  const Codec* codec = nullptr;
  Context context;
  std::optional<Operation> operation;  // Nothing for a case about state.
  std::vector<Step> steps;
};

}  // namespace wiretape
