// The value of a leaf as plain numbers, for a job that cannot afford a Value for each.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace wiretape {

// A coding whose Type does not show what its numbers are may give them by a `Numbers(Type)`.
struct LeafNumbers {
  static constexpr size_t kMostReals = 4;

  enum class Kind : uint8_t {
    kNone,     // It is text, a blob or a struct.
    kInteger,  // Also a bool, an enum or flags.
    kReals,    // A float, or a vector of them.
    kEntity,   // It stands for the entity whose id is `integer`.
  };

  Kind kind = Kind::kNone;
  uint8_t real_count = 0;
  int64_t integer = 0;
  std::array<double, kMostReals> reals{};
  double step = 0;  // For a real that is sent as an integer: how far apart two neighbours are.
};

template <typename T>
constexpr LeafNumbers NumbersOf(const T& value) {
  if constexpr (std::integral<T>) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): i8 is a number here.
    return {.kind = LeafNumbers::Kind::kInteger, .integer = static_cast<int64_t>(value)};
  } else if constexpr (std::floating_point<T>) {
    return {.kind = LeafNumbers::Kind::kReals, .real_count = 1, .reals = {value}};
  } else {
    return {};
  }
}

template <std::floating_point T, size_t kSize>
constexpr LeafNumbers NumbersOf(const std::array<T, kSize>& vector) {
  static_assert(kSize <= LeafNumbers::kMostReals);
  LeafNumbers numbers{.kind = LeafNumbers::Kind::kReals, .real_count = kSize};
  for (size_t i = 0; i < kSize; ++i) numbers.reals[i] = vector[i];
  return numbers;
}

}  // namespace wiretape
