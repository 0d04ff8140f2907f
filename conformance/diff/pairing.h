// Finding the counterpart of a link or an entity in the other recording.
//
// A partner is of the same kind. Among those, it is the first to appear of the ones that begin most
// alike. One that is more like something else is left for that, so that a missing entity does not
// shift all the others.
#pragma once

#include "conformance/diff/agreement.h"
#include "conformance/diff/lanes.h"
#include "conformance/diff/side.h"

namespace wiretape::diff {

// Each gives it a partner, or marks it as alone. It must have a statement, and be open. `side` says
// which recording it is of. An entity's connection must have a partner.
void FindPartner(Both<Side*> sides, int side, Connection& connection);
void FindPartner(const Agreement& agreement, int side, Entity& entity);

}  // namespace wiretape::diff
