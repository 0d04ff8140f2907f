// Getting two lanes back into step, once their first statements disagree.
#pragma once

#include <cstddef>

#include "conformance/diff/agreement.h"

namespace wiretape::diff {

// How the disagreement is best explained.
struct Alignment {
  int side = 0;        // The recording that has statements which the other lacks.
  size_t surplus = 0;  // How many of them. With 0, the two statements are one, changed.
};

// Chooses the explanation after which most statements agree. It leaves out up to `reach` of either
// lane. If none helps, two messages of one name are taken to be one, and else that of `own_side` is
// surplus.
Alignment Align(const Agreement& agreement, Both<Statement*> firsts, int own_side, size_t reach);

}  // namespace wiretape::diff
