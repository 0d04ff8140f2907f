// The data of the incident page.
#pragma once

#include "conformance/report/check_report.h"
#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"

namespace wiretape {

struct IncidentOptions {
  std::string name;
  std::string dump_command;  // What shows the input's records, given --records.
  RulePolicy policy;
  std::vector<EntityId> entities;  // To follow, besides those of the findings.
};

struct Incident {
  std::string json;
  Verdict verdict;
  std::vector<std::string> left_out;       // In words, safe to print.
  std::vector<EntityId> unknown_entities;  // Asked for, but in no record.
};

// Reads the input three times. A small one is held whole. Of a large one it holds the findings'
// neighbourhoods and the entities asked for, in under 10 MB.
Result<Incident> DescribeIncident(const ProtocolList& protocols, Reopen reopen,
                                  const IncidentOptions& options);

}  // namespace wiretape
