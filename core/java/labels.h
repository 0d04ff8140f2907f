// What a dump shows to people beside a Java packet's fields.
#pragma once

#include <string>
#include <string_view>

#include "core/schema/fields.h"
#include "core/value/value.h"

namespace wiretape::java {

// For a metadata entry, the name of its index. For a kick or a server's message, its words.
schema::Labeller LabellerFor(std::string_view name, schema::Binder& fields);

// The words of a text component, without its styles. It is given as the fields have it: a string of
// JSON, or NBT. A translated text gives its key, and then its arguments in brackets.
std::string PlainText(const Value& component);

}  // namespace wiretape::java
