// RapidJSON, set up in the same way for each file that uses it.
#pragma once

// A program that links wiretape may have another version of the library.
#define RAPIDJSON_NAMESPACE wiretape_rapidjson

// clang-tidy runs with the headers of another clang, whose intrinsics it cannot parse.
#if defined(__SSE2__) && !defined(__clang_analyzer__)
#define RAPIDJSON_SSE2
#endif

// Its stack asks whether it has room by adding to a pointer that is null at first. That is
// undefined in name only, so UndefinedBehaviorSanitizer is told to pass over it in this one header.
#include <rapidjson/allocators.h>
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/internal/stack.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/writer.h>

namespace wiretape {

namespace json_library = wiretape_rapidjson;

}  // namespace wiretape
