// Reads the text of one schema file. It checks the grammar only; the compiler checks the meaning.
#pragma once

#include <string_view>

#include "core/schema/mistake.h"

namespace wiretape::schema {

constexpr int kMaxTypeDepth = 200;
constexpr size_t kMaxMembers = 10'000;  // Between two braces, where each key of a case counts.

// The result points into `text`, and is incomplete if a mistake was reported.
FileSyntax Parse(std::string_view text, FirstMistake& mistake);

}  // namespace wiretape::schema
