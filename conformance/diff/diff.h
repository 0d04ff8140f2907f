// Compares two recordings by meaning. docs/diff.md says what that takes in and leaves out.
//
// Each recording is split into statements, which are sorted into lanes (lanes.h). The oldest
// statement is settled first: its link and its entity get partners (pairing.h), and it is compared
// with the first statement of the partner's lane (agreement.h). If they differ, the lanes are
// brought back into step (alignment.h), and the difference is noted (witness.h).
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/diff/differences.h"
#include "conformance/diff/path_pattern.h"
#include "core/base/workers.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape::diff {

struct Options {
  std::vector<PathPattern> ignored;
  double tolerance = 0;     // How far apart floats and quantities may be.
  std::string only_sender;  // If it is not empty, only what this role sent is compared.
  bool compares_final_states = false;
  // What one recording has left over is no difference if it came this near to that one's end.
  int64_t end_margin_ns = 0;

  // How many statements of each recording are held. A message must have its counterpart within that
  // distance of the place where the other recording has got to.
  size_t look_ahead = 200'000;
  // It is also over when their records and variables take this much for each.
  size_t bytes_per_statement = 192;
  // How many live entities are remembered, counting each once for each link.
  size_t max_entities = 200'000;
  // After how many statements those that have ended are forgotten.
  size_t sweep_interval = 100'000;

  Workers* workers = &Workers::OneThread();  // They make no difference to the result.
};

enum class Verdict : uint8_t { kSame, kInconclusive, kDifferent };

std::string_view Name(Verdict verdict);

struct Comparison {
  Differences differences;
  std::array<uint64_t, 2> compared{};  // Messages of each recording, or entities of final states.

  // Phrases such as "2 gaps in the recording", for each recording. Safe to print.
  std::array<std::vector<std::string>, 2> not_compared;
  bool is_complete = true;  // None of those could hide a difference.

  std::vector<std::string> unmatched_patterns;  // Of those to be ignored.

  // A difference that is certain stands however much was lost.
  Verdict verdict() const;
};

// Reads each source once, from the caller's thread. It fails only if a source does.
Result<Comparison> Compare(const ProtocolList& protocols, RecordSource& first, RecordSource& second,
                           const Options& options = {});

}  // namespace wiretape::diff
