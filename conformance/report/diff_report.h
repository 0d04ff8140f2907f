// The result of `diff`, for people, for scripts and for CI.
#pragma once

#include <array>
#include <string>

#include "conformance/diff/diff.h"
#include "conformance/report/junit.h"
#include "conformance/report/runs.h"
#include "core/base/palette.h"
#include "core/value/value.h"

namespace wiretape {

// A comparison, with what is needed to tell the user where to look.
struct ComparedInputs {
  std::array<std::string, 2> names;          // They must be safe to print.
  std::array<std::string, 2> dump_commands;  // What shows an input's records, given --records.
  bool are_final_states = false;
  diff::Comparison result;
  std::array<EntityRuns, 2> runs;  // Empty until AddRuns.

  // "zombie 11 (Daisy)", or empty if the sighting is of no entity. Safe to print.
  std::string TitleOf(int side, const diff::Cause& cause, const diff::Sighting& sighting) const;

  // What one side of the example has: "nothing", "x is 4", or a whole message's fields. Safe to
  // print.
  std::string InWords(int side, const diff::Cause& cause, const diff::Example& example) const;
};

// The groups whose examples have runs.
constexpr size_t kMostGroupsWithRuns = 40;

// Reads each recording again, for the runs at the first divergences and at the groups' examples.
Status AddRuns(const ProtocolList& protocols, std::array<Reopen, 2> recordings, Reach reach,
               ComparedInputs& inputs);

// "field differs: entity_metadata.metadata[9].value". Safe to print.
std::string CauseInWords(const diff::Cause& cause, bool are_final_states);

// Each group with its examples, then the verdict, and then what was not compared. It ends in a
// newline.
std::string DiffText(const ComparedInputs& inputs, Palette palette = {});

Value DiffJson(const ComparedInputs& inputs);

// A case for each group, and one for the verdict.
JunitSuite DiffJunit(const ComparedInputs& inputs);

}  // namespace wiretape
