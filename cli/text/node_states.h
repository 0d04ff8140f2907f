// What each node holds at the end of a replay, as text or as JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/function_ref.h"
#include "core/names/directory.h"
#include "replayer/replayer.h"

namespace wiretape::cli {

// The states can be of any size, so they go out piece by piece.
using Printer = FunctionRef<void(std::string_view text)>;

// Each shows the entities for which `is_shown` holds, or all if there is no filter, and returns the
// digest. The text has only a node's first few if there is none, and the JSON is the members of an
// object.
std::string PrintStatesAsText(const Replayer& replayer, Directory& directory,
                              std::optional<NodeEntityFilter> is_shown, Printer print);
std::string PrintStatesAsJson(const Replayer& replayer, Directory& directory,
                              std::optional<NodeEntityFilter> is_shown, Printer print);

}  // namespace wiretape::cli
