// Flags that take a size or a span of time.
#pragma once

#include "cli/program/command.h"

namespace wiretape::cli {

constexpr double kLargestTolerance = 1e9;

// Bytes, or a number with K, M, G or T, which count in 1024s.
void DeclareSize(Flags& flags, std::string name, std::string help, uint64_t& bytes);

// Seconds above 0, or a number with s, m or h.
void DeclareDuration(Flags& flags, std::string name, std::string help, int64_t& duration_ns);

}  // namespace wiretape::cli
