// Makes up one message of a user's protocol, by a walk through its layout that favours the branches
// that have been tried least.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "conformance/loaded/leaf_values.h"
#include "core/base/random.h"
#include "core/codec/codec.h"

namespace wiretape::loaded {

// What a message is to say about one entity.
struct WishedEntity {
  uint8_t number = 1;    // Each sort of id has it near its low end.
  bool is_high = false;  // The id differs at its other end too.
  uint64_t epoch = 0;
};

struct Wish {
  std::vector<WishedEntity> entities;  // More than one need a list.
  uint8_t owner = 1;                   // For an integer or a text, its name is this number.
};

// One way to go, at the node or the member that has the address.
using Branch = std::pair<const void*, size_t>;

// The number of the branch that only says that its place was reached.
constexpr size_t kReached = SIZE_MAX;

// How often each branch has been tried.
using Tries = std::map<Branch, size_t>;

struct Attempt {
  std::optional<Buffer> bytes;  // Nothing if the values that were drawn make no canonical message.
  std::set<Branch> taken;
  size_t values = 0;  // How many were drawn, which measures the work.
};

// For a type of a LoadedCodec's. `wish` may be null. It adds to `tries`, so the next attempt is
// likely to go another way.
Attempt AttemptSample(const Codec& codec, Context context, const MessageType& type, Mood mood,
                      const Wish* wish, Tries& tries, Random& random);

}  // namespace wiretape::loaded
