// Simulated meshes, and the ways in which users record them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/function_ref.h"
#include "core/record/record_source.h"
#include "simulator/simulator.h"

namespace wiretape::soak {

// A small mesh that runs for 45 s. The seed also picks how many workers and gateways it has.
nebula::SimulationOptions MeshOf(uint64_t seed, nebula::Vantage vantage = {});

// Each server's own capture, with its clock 5 s further off than the one before. The captures start
// and lose messages as the mesh's vantage says.
std::vector<std::unique_ptr<RecordSource>> ServerCaptures(const nebula::SimulationOptions& mesh);

// Merges what `open` yields, as `wiretape merge` does. It is called twice.
std::vector<OwnedRecord> Merged(FunctionRef<std::vector<std::unique_ptr<RecordSource>>()> open);

}  // namespace wiretape::soak
