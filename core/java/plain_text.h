// Java's text components, as the words that a player would read.
#pragma once

#include <string>

#include "core/value/value.h"

namespace wiretape::java {

// The words of a text component, without its styles. It is given as the fields have it: a string of
// JSON, or NBT. A translated text gives its key, and then its arguments in brackets.
std::string PlainText(const Value& component);

}  // namespace wiretape::java
