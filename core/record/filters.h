// Sources that change or join other sources.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/record/record_source.h"

namespace wiretape {

// Lets `edit` change a copy of each link. It must give the same result for the same link.
std::unique_ptr<RecordSource> EditLinks(std::unique_ptr<RecordSource> source,
                                        std::function<void(Link&)> edit);

// Unrelated sources one after another, numbered afresh, with their links kept apart. From the
// second source on, a link's key starts with that source's number, as in "2.key". A single source
// is returned as it is.
std::unique_ptr<RecordSource> Concatenate(std::vector<std::unique_ptr<RecordSource>> sources);

}  // namespace wiretape
