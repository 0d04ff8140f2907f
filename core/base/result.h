// Failure as a return value.
#pragma once

#include <fmt/core.h>

#include <expected>
#include <string>
#include <string_view>
#include <utility>

namespace wiretape {

// Why a job could not be done. A rule broken by the traffic is a finding, not an error.
struct Error {
  std::string message;
};

// A value, or the reason why there is none. A Status is the same for a job that yields nothing.
template <typename T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

// An error for any Result: `return Fail("{}: cannot open", path);`
template <typename... Args>
[[nodiscard]] std::unexpected<Error> Fail(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

// Passes on the error of a failed result.
template <typename T>
[[nodiscard]] std::unexpected<Error> Forward(const Result<T>& failed) {
  return std::unexpected(failed.error());
}

// Passes on the error of a failed result, saying where it happened.
template <typename T>
[[nodiscard]] std::unexpected<Error> Forward(const Result<T>& failed, std::string_view place) {
  return Fail("{}: {}", place, failed.error().message);
}

}  // namespace wiretape
