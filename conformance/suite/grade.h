// Whether a case can cost a testee its certificate, and if not, why.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

namespace wiretape {

// Only a required case's answer can cost a testee its certificate.
enum class Level : uint8_t { kRequired, kRecommended };

constexpr std::string_view Name(Level level) {
  return level == Level::kRequired ? "required" : "recommended";
}

// What the protocol's own implementation does with a case. It passes every required one.
enum class OwnResult : uint8_t { kPasses, kUnknown, kFails };

constexpr std::string_view Name(OwnResult result) {
  if (result == OwnResult::kPasses) return "passes";
  return result == OwnResult::kFails ? "fails" : "unknown";
}

struct Grade {
  Level level = Level::kRequired;
  OwnResult own_result = OwnResult::kPasses;
  std::string_view reason;  // Why it is only recommended. A string that lasts for ever.
};

constexpr Grade kRequired;

constexpr Grade Recommended(OwnResult own_result, std::string_view reason) {
  return {.level = Level::kRecommended, .own_result = own_result, .reason = reason};
}

// Of two grades of one case, that which asks less. A known failure outweighs a doubt.
constexpr Grade Weaker(const Grade& a, const Grade& b) {
  return std::tie(a.level, a.own_result) < std::tie(b.level, b.own_result) ? b : a;
}

}  // namespace wiretape
