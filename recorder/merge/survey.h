// The first pass of a merge: which links are copies of each other, and how the clocks differ.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/record/record_source.h"

namespace wiretape {

// One connection, however many inputs hold it.
struct MergedLink {
  std::shared_ptr<const Link> link;
  std::vector<size_t> inputs;  // The indices of those that hold it.
};

// How one input is brought into line with the others.
struct Alignment {
  struct Copy {
    size_t merged_link;  // An index into Survey::links, which is also that link's id.
    bool ends_swapped;   // Whether this input has the two ends the other way round.
  };

  int64_t clock_shift_ns = 0;      // Added to its times. A skew of under 100 ms is left alone.
  std::map<uint32_t, Copy> links;  // By the input's own link id.
};

// All that Merge needs to know ahead.
struct Survey {
  std::vector<MergedLink> links;
  std::vector<Alignment> inputs;  // In the order in which they were given.

  // The merged label of each node that some input knows only by its address.
  std::map<std::string, std::string> renamed;
};

// Reads every input to its end. Two links are one connection if they have the same ends and carry
// the same messages at the same time. Those messages also show how far apart the two clocks are.
// It refuses an input that holds several traces.
Result<Survey> SurveyInputs(std::span<const std::unique_ptr<RecordSource>> inputs);

}  // namespace wiretape
