#include "conformance/report/incident.h"

#include <algorithm>
#include <map>
#include <set>

#include "conformance/report/page.h"
#include "conformance/report/record_details.h"
#include "conformance/report/timelines.h"
#include "conformance/report/traffic_chart.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

constexpr size_t kMostDataBytes = 6'000'000;  // More would be slow to open.

// An input whose messages name entities at most this often is small, and is shown whole.
constexpr uint64_t kMostMentionsOfAWholeInput = 10'000;

// How many findings get a timeline, in a large input and in a small one.
constexpr size_t kMostFindingsWithTimelines = 100;
constexpr size_t kMostFindingsOfAWholeInput = 2000;

// In a large input, the allowances that the timelines share: those of the entities that the user
// asked for, and those of the findings.
constexpr size_t kStepsForTheAsked = 2500;
constexpr size_t kStepsForTheFindings = 1000;

// What the first reading shows, and so what the second should follow.
struct Survey {
  CheckResult result;
  Totals totals;
  uint64_t mentions = 0;        // Of any entity, by any message.
  std::set<EntityId> entities;  // All, if the input is held whole.
  bool has_capture_point = false;

  bool is_small() const { return mentions <= kMostMentionsOfAWholeInput; }
};

Result<Survey> SurveyInput(const ProtocolList& protocols, Reopen reopen, const RulePolicy& policy) {
  Checker checker(protocols, policy);
  Totals totals;
  uint64_t mentions = 0;
  bool has_capture_point = false;
  std::set<EntityId> entities;
  std::set<EntityId> own_ids;  // Of the entities that have two.
  std::set<EntityId> aliases;
  const Result<std::unique_ptr<RecordSource>> source = reopen();
  if (!source) return Forward(source);
  const Status read = ForEachRecord(**source, [&](const Record& record) {
    totals.AddKindAndTime(record);
    has_capture_point = has_capture_point || !record.link->captured_at.empty();
    const Message* message = checker.Add(record);
    if (message == nullptr || mentions > kMostMentionsOfAWholeInput) return;
    const Codec* codec = protocols.CodecOf(*record.link);
    if (codec == nullptr) return;
    for (const Message& unit : message->units()) {
      mentions += unit.entities.size();
      for (const EntityId id : unit.entities) {
        if (id != codec->traits().no_entity) entities.insert(id);
      }
    }
    if (!message->decoded()) return;
    if (const std::optional<EntityAlias> ids = codec->AliasIn(*message)) {
      own_ids.insert(ids->id);
      aliases.insert(ids->alias);
    }
  });
  if (!read) return Forward(read);
  checker.AddSkipped((*source)->Skipped());
  // An entity with two ids is followed once.
  std::erase_if(entities,
                [&](EntityId id) { return aliases.contains(id) && !own_ids.contains(id); });
  return Survey{.result = std::move(checker).Finish(),
                .totals = totals,
                .mentions = mentions,
                .entities = std::move(entities),
                .has_capture_point = has_capture_point};
}

// Each rule's first finding comes before any rule's second. Within such a round, errors come first.
std::vector<const Finding*> ByInterest(const Findings& findings) {
  std::map<const Rule*, size_t> seen_of_rule;
  std::multimap<std::pair<size_t, bool>, const Finding*> ranked;
  for (const Finding& finding : findings.listed()) {
    size_t& round = seen_of_rule[finding.rule];
    const bool is_warning = finding.severity != Severity::kError;
    ranked.emplace(std::pair(round, is_warning), &finding);
    ++round;
  }
  std::vector<const Finding*> sorted;
  sorted.reserve(ranked.size());
  for (const auto& [rank, finding] : ranked) sorted.push_back(finding);
  return sorted;
}

using TimelineOf = std::map<const Finding*, size_t>;

TimelineOf ChooseTimelines(const Survey& survey, const IncidentOptions& options,
                           Timelines& timelines, std::vector<std::string>& left_out) {
  const auto share = [&](size_t steps, size_t among) {
    return survey.is_small() ? SIZE_MAX : steps / std::max<size_t>(among, 1);
  };
  for (const EntityId entity : options.entities)
    timelines.Follow(entity, share(kStepsForTheAsked, options.entities.size()));

  std::vector<const Finding*> findings = ByInterest(survey.result.findings);
  const size_t most = survey.is_small() ? kMostFindingsOfAWholeInput : kMostFindingsWithTimelines;
  if (findings.size() > most) {
    left_out.push_back(fmt::format("the timelines of {} after the first {}",
                                   Count(findings.size() - most, "finding"), most));
    findings.resize(most);
  }
  TimelineOf timeline_of;
  for (const Finding* finding : findings)
    timeline_of[finding] = timelines.Follow(*finding, share(kStepsForTheFindings, findings.size()));

  if (survey.is_small()) {
    for (const EntityId entity : survey.entities) timelines.Follow(entity, SIZE_MAX);
  } else {
    left_out.emplace_back("every entity that is neither in a finding nor asked for with --entity");
  }
  return timeline_of;
}

// Why a rule without findings says nothing about the traffic, or empty.
std::string_view WhyIdle(const Survey& survey, const Rule& rule) {
  if (!survey.result.findings.policy().SeverityOf(rule)) return "is allowed";
  return rule.needs_capture_point && !survey.has_capture_point ? "needs --captured-at" : "";
}

Value RulesJson(const Survey& survey, const TimelineOf& timeline_of) {
  const CheckResult& result = survey.result;
  Value list = Value::Array();
  for (const Rule* rule : result.rules) {
    const std::optional<Severity> severity = result.findings.policy().SeverityOf(*rule);
    Value findings = Value::Array();
    for (const Finding& finding : result.findings.listed()) {
      if (finding.rule != rule) continue;
      const auto timeline = timeline_of.find(&finding);
      findings.Push(Value::Object(
          {{"entity", finding.entity ? Value(finding.entity_name) : Value()},
           {"records", Value::ArrayOf(finding.records)},
           {"message", finding.message},
           {"timeline", timeline != timeline_of.end() ? timeline->second : Value()}}));
    }
    list.Push(Value::Object({{"name", rule->name},
                             {"severity", Name(severity.value_or(rule->severity))},
                             {"idle", WhyIdle(survey, *rule)},
                             {"summary", rule->summary},
                             {"count", result.findings.CountOf(*rule)},
                             {"findings", findings}}));
  }
  return list;
}

// A timeline has its lanes in the order of each codec's roles, with clients always last.
Value RolesInLaneOrder(const ProtocolList& protocols) {
  Value roles = Value::Array();
  for (const Protocol& protocol : protocols) {
    for (const std::string_view role : protocol.codec.traits().roles) {
      if (role != kClientRole) roles.Push(role);
    }
  }
  roles.Push(kClientRole);
  return roles;
}

Value Heading(const Survey& survey, const IncidentOptions& options) {
  const CheckResult& result = survey.result;
  return Value::Object({{"wiretape", kVersion},
                        {"input", options.name},
                        {"dump_command", options.dump_command},
                        {"verdict", Name(result.verdict())},
                        {"protocols", Value::ArrayOf(result.protocols)},
                        {"coverage", CoverageJson(result.ledger.coverage())},
                        {"unchecked", Value::ArrayOf(result.Unchecked())},
                        {"origin_ms", survey.totals.earliest_ns / kMillisecond}});
}

}  // namespace

Result<Incident> DescribeIncident(const ProtocolList& protocols, Reopen reopen,
                                  const IncidentOptions& options) {
  const Result<Survey> survey = SurveyInput(protocols, reopen, options.policy);
  if (!survey) return Forward(survey);
  Incident incident{.verdict = survey->result.verdict()};
  Timelines timelines(protocols);
  const TimelineOf timeline_of = ChooseTimelines(*survey, options, timelines, incident.left_out);

  TrafficChart chart(survey->totals);
  const Status replayed = ForEachRecord(
      reopen, [&](const Record& record) { chart.Add(record, timelines.Add(record)); });
  if (!replayed) return Forward(replayed);
  const uint64_t skipped = timelines.Finish();
  if (skipped > 0) {
    incident.left_out.push_back(Count(skipped, "step") +
                                " of the timelines, marked where they were");
  }

  for (const EntityId entity : options.entities) {
    if (!timelines.HasSteps(entity)) incident.unknown_entities.push_back(entity);
  }

  Value page = Heading(*survey, options);
  page.Add("rules", RulesJson(*survey, timeline_of));
  page.Add("roles", RolesInLaneOrder(protocols));
  page.Add("chart", chart.Json());
  timelines.AddTo(page, survey->totals.earliest_ns);
  incident.json = ToJson(page);

  const size_t room = kMostDataBytes - std::min(kMostDataBytes, SizeOnPage(incident.json));
  const Result<RecordDetails> details = DetailRecords(protocols, reopen, timelines.Records(), room);
  if (!details) return Forward(details);
  if (details->left_out > 0)
    incident.left_out.push_back("the fields and bytes of " + Count(details->left_out, "record"));
  // The details are text already, so they are spliced in before the object's closing brace.
  incident.json.pop_back();
  incident.json += fmt::format(R"(,"left_out":{},"records":{}}})",
                               ToJson(Value::ArrayOf(incident.left_out)), details->json);
  return incident;
}

}  // namespace wiretape
