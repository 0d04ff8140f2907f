// The first pass of a merge: which links are copies of each other, and how the clocks differ.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/record/record_source.h"

namespace wiretape {

// One connection, however many inputs hold it.
struct MergedLink {
  std::shared_ptr<const Link> link;
  std::vector<size_t> inputs;
};

// How one input is brought into line with the others.
struct Alignment {
  struct Copy {
    size_t merged_link;
    bool ends_swapped;
  };

  int64_t clock_shift_ns = 0;
  std::map<uint32_t, Copy> links;  // By the input's own link id.
};

struct Survey {
  std::vector<MergedLink> links;
  std::vector<Alignment> inputs;
  std::map<std::string, std::string>
      renamed;  // Labels made of an address that another input names.
};

// Two links are one connection if they have the same ends and carry the same messages at the same
// time. Those messages also show how far apart the two clocks are.
Result<Survey> SurveyInputs(std::span<const std::unique_ptr<RecordSource>> inputs);

}  // namespace wiretape
