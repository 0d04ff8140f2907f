// The data of the incident page.
#pragma once

#include <string>
#include <vector>

#include "conformance/report/check_report.h"
#include "conformance/report/loss_list.h"
#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"

namespace wiretape {

// What the user said about the page.
struct IncidentOptions {
  std::string name;            // Of the input, for the heading.
  std::string dump_command;    // What shows the input's records, given --records.
  std::string report_command;  // What writes this page, given --entity and -o.
  RulePolicy policy;
  std::vector<EntityId> entities;  // To follow, besides those of the findings.
  LossList::Advice advice_if_encrypted;
};

// The page's data, and what the command should say about it.
struct Incident {
  std::string json;  // For RenderPage. page/incident.js describes it.
  Verdict verdict;
  std::vector<std::string> left_out;       // What the page had no room for, safe to print.
  std::vector<EntityId> unknown_entities;  // Asked for, but in no record.
};

// Checks and replays the input, which it reads three times. The page of a small input has every
// entity's timeline. That of a large one has the steps around the findings, the entities asked for,
// and as many others as fit in under 10 MB. It fails only if the input cannot be read.
Result<Incident> DescribeIncident(const ProtocolList& protocols, Reopen reopen,
                                  const IncidentOptions& options);

}  // namespace wiretape
