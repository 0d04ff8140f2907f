// The ends of links, as people name them.
#pragma once

#include <string>

#include "core/base/result.h"
#include "core/codec/codec.h"
#include "core/record/record.h"

namespace wiretape {

// The end that "ROLE:NAME" or "ROLE" stands for. It fails unless the role is one of the protocol's
// and the label is within kMaxNameBytes. The error lists the roles.
Result<Endpoint> ParseEndpoint(const Codec& codec, const std::string& label);

}  // namespace wiretape
