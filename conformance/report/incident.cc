#include "conformance/report/incident.h"

#include <algorithm>
#include <map>
#include <utility>

#include "conformance/report/entity_list.h"
#include "conformance/report/page.h"
#include "conformance/report/record_details.h"
#include "conformance/report/timelines.h"
#include "conformance/report/traffic_chart.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

// Each megabyte makes a page slower to open. That of a large input gets the greater size only for
// entities that the user asked for.
constexpr size_t kMostDataBytes = 6'000'000;
constexpr size_t kUsualDataBytes = 3'500'000;

// An input whose messages name entities at most this often is small, and is shown whole.
constexpr uint64_t kMostMentionsOfAWholeInput = 10'000;

// How many findings get a timeline, in a large input and in a small one.
constexpr size_t kMostFindingsWithTimelines = 100;
constexpr size_t kMostFindingsOfAWholeInput = 2000;

// In a large input, the allowances that the timelines share: those of the entities that the user
// asked for, and those of the findings.
constexpr size_t kStepsForTheAsked = 2500;
constexpr size_t kStepsForTheFindings = 1000;

// The timelines that nobody asked for, in a large input. Following a mention takes time, so the
// busiest entities are passed over.
constexpr size_t kMostOtherTimelines = 500;
constexpr uint64_t kMostMentionsOfOthers = 1'000'000;
constexpr size_t kStepsForTheOthers = 12'000;
constexpr size_t kBytesForTheOthers = 1'000'000;

constexpr size_t kBytesForTheEntityList = 1'000'000;

// What the first reading shows, and so what the second should follow.
struct Survey {
  CheckResult result;
  Totals totals;
  EntityList entities;
  bool has_capture_point = false;

  bool is_small() const { return entities.mentions() <= kMostMentionsOfAWholeInput; }
};

Result<Survey> SurveyInput(const ProtocolList& protocols, Reopen reopen,
                           const IncidentOptions& options) {
  Checker checker(protocols, options.policy, Directory::kDefaultCapacity);
  Totals totals;
  EntityList entities(options.entities);
  bool has_capture_point = false;
  const Result<std::unique_ptr<RecordSource>> source = reopen();
  if (!source) return Forward(source);
  const Status read = ForEachRecord(**source, [&](const Record& record) {
    totals.AddKindAndTime(record);
    has_capture_point = has_capture_point || !record.link->captured_at.empty();
    if (const Message* message = checker.Add(record))
      entities.Add(checker.directory(), record, *message);
  });
  if (!read) return Forward(read);
  checker.AddSkipped((*source)->Skipped());
  return Survey{.result = std::move(checker).Finish(),
                .totals = totals,
                .entities = std::move(entities),
                .has_capture_point = has_capture_point};
}

// Each cause's first finding comes before any cause's second. Within such a round, errors come
// first.
std::vector<const Finding*> ByInterest(const Findings& findings) {
  std::multimap<std::pair<size_t, bool>, const Finding*> ranked;
  for (const FindingGroup& group : findings.groups()) {
    for (size_t round = 0; round < group.examples.size(); ++round)
      ranked.emplace(std::pair(round, group.severity != Severity::kError), &group.examples[round]);
  }
  std::vector<const Finding*> sorted;
  sorted.reserve(ranked.size());
  for (const auto& [rank, finding] : ranked) sorted.push_back(finding);
  return sorted;
}

void FollowOthers(const EntityList& entities, Timelines& timelines) {
  std::vector<EntityId> chosen;
  uint64_t mentions = 0;
  for (const EntityList::Entry* entry : entities.ByInterest()) {
    if (chosen.size() == kMostOtherTimelines) break;
    if (mentions + entry->mentions > kMostMentionsOfOthers) continue;
    mentions += entry->mentions;
    chosen.push_back(entry->id);
  }
  for (const EntityId entity : chosen)
    timelines.FollowIfRoom(entity, kStepsForTheOthers / chosen.size());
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
    for (const EntityList::Entry* entry : survey.entities.ByInterest())
      timelines.Follow(entry->id, SIZE_MAX);
  } else {
    FollowOthers(survey.entities, timelines);
  }
  return timeline_of;
}

// Why a rule without findings says nothing about the traffic, or empty.
std::string_view WhyIdle(const Survey& survey, const Rule& rule) {
  if (!survey.result.findings.policy().SeverityOf(rule)) return "is allowed";
  return rule.needs_capture_point && !survey.has_capture_point ? "needs --captured-at" : "";
}

Value CauseJson(const FindingGroup& group, const TimelineOf& timeline_of) {
  Value findings = Value::Array();
  for (const Finding& finding : group.examples) {
    const auto timeline = timeline_of.find(&finding);
    findings.Push(
        Value::Object({{"entity", finding.entity ? Value(finding.entity_name) : Value()},
                       {"title", finding.Title()},
                       {"records", Value::ArrayOf(finding.records)},
                       {"message", finding.message},
                       {"timeline", timeline != timeline_of.end() ? timeline->second : Value()}}));
  }
  return Value::Object({{"count", group.count}, {"findings", findings}});
}

Value RulesJson(const Survey& survey, const TimelineOf& timeline_of) {
  const CheckResult& result = survey.result;
  Value list = Value::Array();
  for (const Rule* rule : result.rules) {
    const std::optional<Severity> severity = result.findings.policy().SeverityOf(*rule);
    Value groups = Value::Array();
    for (const FindingGroup& group : result.findings.groups()) {
      if (group.rule == rule) groups.Push(CauseJson(group, timeline_of));
    }
    list.Push(Value::Object({{"name", rule->name},
                             {"severity", Name(severity.value_or(rule->severity))},
                             {"idle", WhyIdle(survey, *rule)},
                             {"summary", rule->summary},
                             {"count", result.findings.CountOf(*rule)},
                             {"groups", groups}}));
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
                        {"report_command", options.report_command},
                        {"verdict", Name(result.verdict())},
                        {"protocols", Value::ArrayOf(result.protocols)},
                        {"coverage", CoverageJson(result.ledger.coverage())},
                        {"unchecked", Value::ArrayOf(result.Unchecked())},
                        {"origin_ms", survey.totals.earliest_ns / kMillisecond}});
}

void NoteWhatTimelinesLack(const Timelines& timelines, const Value& entities,
                           std::vector<std::string>& left_out) {
  const size_t listed = entities["list"].size();
  const size_t without = listed - std::min(listed, timelines.Entities().size());
  if (without > 0) {
    left_out.push_back(
        fmt::format("the timelines of {} of the {} entities listed; --entity, "
                    "--kind or --player adds them",
                    without, listed));
  }
  if (!entities["is_whole"].flag())
    left_out.push_back(fmt::format("every entity beyond the {} listed", listed));
  if (const uint64_t skipped = timelines.skipped(); skipped > 0)
    left_out.push_back(Count(skipped, "step") + " of the timelines, marked where they were");
}

}  // namespace

Result<Incident> DescribeIncident(const ProtocolList& protocols, Reopen reopen,
                                  const IncidentOptions& options) {
  const Result<Survey> survey = SurveyInput(protocols, reopen, options);
  if (!survey) return Forward(survey);
  Incident incident{.verdict = survey->result.verdict()};
  Timelines timelines(protocols);
  const TimelineOf timeline_of = ChooseTimelines(*survey, options, timelines, incident.left_out);

  Axis axis(survey->totals);
  TrafficChart chart(axis);
  LossList losses(options.advice_if_encrypted);
  const Status replayed = ForEachRecord(reopen, [&](const Record& record) {
    const double place = axis.Place(record);
    const Message* message = timelines.Add(record, losses.Add(record, place));
    if (message != nullptr) chart.Add(place, *message);
  });
  if (!replayed) return Forward(replayed);

  Value page = Heading(*survey, options);
  page.Add("rules", RulesJson(*survey, timeline_of));
  page.Add("roles", RolesInLaneOrder(protocols));
  page.Add("chart", chart.Json());
  page.Add("losses", losses.Finish());
  timelines.FinishInto(page, survey->totals.earliest_ns, kBytesForTheOthers);
  const std::vector<EntityId> followed = timelines.Entities();
  const Value& entities =
      page.Add("entities", survey->entities.Json(followed, kBytesForTheEntityList));
  NoteWhatTimelinesLack(timelines, entities, incident.left_out);
  for (const EntityId entity : options.entities) {
    if (!timelines.HasSteps(entity)) incident.unknown_entities.push_back(entity);
  }

  const bool is_usual = !survey->is_small() && options.entities.empty();
  const size_t most_bytes = is_usual ? kUsualDataBytes : kMostDataBytes;
  const size_t room = most_bytes - std::min(most_bytes, SizeOnPage(ToJson(page)));
  const Result<RecordDetails> details = DetailRecords(protocols, reopen, timelines.Records(), room);
  if (!details) return Forward(details);
  if (details->left_out > 0)
    incident.left_out.push_back("the fields and bytes of " + Count(details->left_out, "record"));
  page.Add("left_out", Value::ArrayOf(incident.left_out));
  incident.json = WithRecords(ToJson(page), details->json);
  return incident;
}

}  // namespace wiretape
