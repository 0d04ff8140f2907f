// The statements of a schema that are about its protocol as a whole.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/schema/phrases.h"
#include "core/schema/syntax.h"

namespace wiretape::schema {

// Reads one such statement, if that is what comes next.
bool AcceptDeclaration(Phrases& phrases, Declarations& declarations);

// Gives the roles, the authority and the links their defaults, and reports a role or a version that
// is used and not declared.
void CompleteDeclarations(Declarations& declarations, std::span<const int> versions,
                          std::span<const Statement> statements, FirstMistake& mistake);

}  // namespace wiretape::schema
