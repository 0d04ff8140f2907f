// Helps with a name that is no type's.
#pragma once

#include <string>
#include <vector>

#include "core/schema/syntax.h"

namespace wiretape::schema {

// As DidYouMean, among the built-in types and those `defined`. It also knows what other languages
// call the built-in ones.
std::string NearType(Word word, std::vector<Word> defined);

}  // namespace wiretape::schema
