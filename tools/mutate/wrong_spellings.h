// Implementations that misspell one kind of field, to see whether the suite refuses to certify
// them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/protocol/protocol_list.h"
#include "core/visitors/inspector.h"

namespace wiretape::mutate {

struct WrongSpelling {
  std::string_view name;

  // Changes the bytes of a field if it is of the kind, and otherwise leaves them.
  void (*misspell)(const FieldSpan& field, Buffer& bytes);

  // Whether a reader that made this mistake would give the same values, so that only a writer can.
  bool is_only_for_writers = false;
};

std::span<const WrongSpelling> WrongSpellings();

// A writer misspells what it encodes. A reader decodes as if its input had been misspelt.
enum class Side : uint8_t { kWriter, kReader };

enum class Fate : uint8_t {
  kNoSuchField,  // No case gave it the chance to go wrong.
  kRefused,
  kCertified,
};

// Runs the suite of the protocol's reference version on our own codec with that one mistake.
Fate Certify(const Protocol& protocol, const WrongSpelling& spelling, Side side, uint64_t seed);

}  // namespace wiretape::mutate
