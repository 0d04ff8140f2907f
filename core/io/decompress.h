// Reading through gzip and zstd.
#pragma once

#include "core/io/input.h"

namespace wiretape {

// The input itself, or its content if it starts as a gzip or zstd file does. Compressed data that
// is cut or damaged yields what precedes the fault, and then reports damage().
Input Decompressed(Input input);

}  // namespace wiretape
