#include "tools/mutate/traffic_table.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/nebula/entity_epoch.h"
#include "protocols/built_in.h"

namespace wiretape::mutate {
namespace {

constexpr int kMostSitesTried = 200;

using Sites = std::map<SiteKind, std::vector<Site>>;

// Those of the middle third, which leaves the rules time both before and after.
Sites SitesIn(std::span<const OwnedRecord> recording) {
  Sites sites;
  RecordDecoder decoder(BuiltInProtocols());
  for (size_t index = recording.size() / 3; index < 2 * recording.size() / 3; ++index) {
    const Record record = recording[index].view();
    if (!record.is_message()) continue;
    const Message& message = decoder.Decode(record);
    for (size_t part = 0; part < message.units().size(); ++part) {
      const Message& unit = message.units()[part];
      sites[{unit.name(), record.from().role, record.to().role}].push_back(
          {index, message.parts.empty() ? std::nullopt : std::optional(part), unit.subject()});
    }
  }
  return sites;
}

void KeepSitesAfterARestart(std::span<const OwnedRecord> recording, Sites& sites) {
  std::map<uint32_t, uint32_t> incarnations;
  std::map<uint32_t, size_t> first_restarts;
  RecordDecoder decoder(BuiltInProtocols());
  for (size_t index = 0; index < recording.size(); ++index) {
    const Record record = recording[index].view();
    if (!record.is_message() || record.from().role != "worker") continue;
    const Message& message = decoder.Decode(record);
    if (nebula::IdOf(message) != nebula::Id::kHello) continue;
    const auto& hello = message.As<nebula::Hello>();
    const uint32_t first_incarnation =
        incarnations.try_emplace(hello.index, hello.incarnation).first->second;
    if (first_incarnation != hello.incarnation) first_restarts.try_emplace(hello.index, index);
  }
  for (auto& [kind, of_kind] : sites) {
    std::erase_if(of_kind, [&](const Site& site) {
      const auto restart = first_restarts.find(nebula::CreatorOf(site.subject.value_or(0)));
      return restart == first_restarts.end() || restart->second > site.record;
    });
  }
}

Caught WhatIsAdded(const Findings& healthy, const Findings& changed) {
  if (changed.CountOf(Severity::kError) > healthy.CountOf(Severity::kError))
    return Caught::kAsError;
  return changed.CountOf(Severity::kWarning) > healthy.CountOf(Severity::kWarning)
             ? Caught::kAsWarning
             : Caught::kNot;
}

void MutateRecording(std::span<const OwnedRecord> recording, Sites& sites,
                     std::span<const Mutation> mutations, uint64_t seed, Way way,
                     std::vector<TrafficRow>& rows) {
  VectorSource unchanged(recording);
  const CheckResult healthy = Check(BuiltInProtocols(), unchanged).value();
  rows.resize(mutations.size());
  for (size_t i = 0; i < mutations.size(); ++i) {
    const Mutation& mutation = mutations[i];
    rows[i].name = mutation.name;
    rows[i].promised = mutation.promised;
    Random random(seed * mutations.size() + i);
    std::vector<Site>& candidates = sites[mutation.site];
    for (int tries = 0; tries < kMostSitesTried && !candidates.empty(); ++tries) {
      RecordingEditor edit(recording, random.Pick(candidates));
      if (!mutation.apply(edit)) continue;
      const Caught caught = WhatIsAdded(healthy.findings, edit.Checked().findings);
      ++rows[i].by_way[static_cast<size_t>(way)][static_cast<size_t>(caught)];
      break;
    }
  }
}

int Total(const TrafficRow::Counts& counts) { return std::reduce(counts.begin(), counts.end()); }

std::string Cell(const TrafficRow::Counts& counts) {
  constexpr auto kWords = std::to_array<std::string_view>({"missed", "warning", "error"});
  std::vector<std::string> parts;
  for (size_t caught = counts.size(); caught-- > 0;) {
    if (counts[caught] == 0) continue;
    if (counts[caught] == Total(counts)) return std::string(kWords[caught]);
    parts.push_back(fmt::format("{} {}", counts[caught], kWords[caught]));
  }
  return Join(parts);
}

}  // namespace

std::vector<TrafficRow> MutateMeshes(uint64_t seeds) {
  std::vector<TrafficRow> rows;
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    for (size_t place = 0; place < kWayNames.size(); ++place) {
      const auto way = static_cast<Way>(place);
      const std::vector<OwnedRecord> recording = RecordMesh(seed, way);
      Sites sites = SitesIn(recording);
      if (way == Way::kAfterRestarts) KeepSitesAfterARestart(recording, sites);
      MutateRecording(recording, sites, NebulaMutations(), seed, way, rows);
    }
  }
  return rows;
}

std::vector<TrafficRow> MutateSessions(uint64_t seeds) {
  std::vector<TrafficRow> rows;
  for (const std::string_view edition : {"java", "bedrock", "beta"}) {
    for (uint64_t seed = 1; seed <= seeds; ++seed) {
      for (size_t place = 0; place < kWayNames.size(); ++place) {
        const auto way = static_cast<Way>(place);
        const std::vector<OwnedRecord> recording = RecordSession(edition, seed, way);
        Sites sites = SitesIn(recording);
        MutateRecording(recording, sites, MinecraftMutations(edition), seed, way, rows);
      }
    }
  }
  return rows;
}

std::string TrafficTable(std::span<const TrafficRow> rows) {
  std::vector<std::string> lines = {"| Change |", "| --- |"};
  for (const TrafficRow& row : rows) lines.push_back(fmt::format("| {} |", row.name));
  for (size_t way = 0; way < kWayNames.size(); ++way) {
    if (std::ranges::all_of(rows,
                            [&](const TrafficRow& row) { return Total(row.by_way[way]) == 0; }))
      continue;
    lines[0] += fmt::format(" {} |", kWayNames[way]);
    lines[1] += " --- |";
    for (size_t i = 0; i < rows.size(); ++i)
      lines[i + 2] += fmt::format(" {} |", Cell(rows[i].by_way[way]));
  }
  return Join(lines, "\n") + "\n";
}

}  // namespace wiretape::mutate
