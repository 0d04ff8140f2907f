#include "tools/soak/recordings.h"

#include <string>
#include <utility>

#include "recorder/merge/merge.h"

namespace wiretape::soak {

nebula::SimulationOptions MeshOf(uint64_t seed, nebula::Vantage vantage) {
  return {.seed = seed,
          .workers = static_cast<int>(2 + seed % 3),
          .gateways = static_cast<int>(1 + seed % 2),
          .clients = 3,
          .entities = 24,
          .duration_ns = 45 * kSecond,
          .vantage = std::move(vantage)};
}

std::vector<std::unique_ptr<RecordSource>> ServerCaptures(const nebula::SimulationOptions& mesh) {
  std::vector<std::unique_ptr<RecordSource>> captures;
  const int64_t skew_ns = (mesh.seed % 2 == 0 ? 5 : -5) * kSecond;
  const auto add = [&](std::string node) {
    nebula::SimulationOptions options = mesh;
    options.vantage.node = std::move(node);
    options.vantage.clock_offset_ns = skew_ns * std::ssize(captures);
    captures.push_back(nebula::Simulate(options).value());
  };
  for (int i = 1; i <= mesh.workers; ++i) add(fmt::format("worker:{}", i));
  for (int i = 0; i < mesh.gateways; ++i) add(fmt::format("gateway:g{}", i));
  return captures;
}

std::vector<OwnedRecord> Merged(FunctionRef<std::vector<std::unique_ptr<RecordSource>>()> open) {
  const Survey survey = SurveyInputs(open()).value();
  std::vector<OwnedRecord> records;
  Merge(open(), survey, [&](Record record) {
    record.number = records.size();
    records.emplace_back(record);
    return Status();
  }).value();
  return records;
}

}  // namespace wiretape::soak
