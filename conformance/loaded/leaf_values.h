// Values for the leaves of a message that is being made up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/base/random.h"
#include "core/schema/node.h"

namespace wiretape::loaded {

// Which values all the leaves of one message get.
enum class Mood : uint8_t {
  kSmall,     // As real traffic has them.
  kWide,      // They fill their types, so that another width or order shows.
  kLeast,     // The low end of each type.
  kGreatest,  // The high end.
};
constexpr size_t kMoods = 4;

// A value of the format. That of an unsigned one of 64 bits is its bit pattern.
int64_t DrawInteger(schema::IntegerFormat format, Mood mood, Random& random);

// A finite number that a float of so many bits holds exactly.
double DrawReal(int bits, Mood mood, Random& random);

// Exactly that many bytes of UTF-8, none of which is `avoided`.
std::string DrawText(size_t size, int avoided, Mood mood, Random& random);

// Exactly that many units of UTF-16.
std::string DrawUtf16(size_t units, std::endian order, Random& random);

}  // namespace wiretape::loaded
