#include "tools/mutate/ways_of_recording.h"

#include <set>
#include <string>
#include <utility>

#include "core/base/random.h"
#include "core/record/filters.h"
#include "protocols/built_in.h"
#include "recorder/input/open_traffic.h"
#include "recorder/keys/decrypt.h"
#include "tools/soak/recordings.h"

namespace wiretape::mutate {
namespace {

using Sources = std::vector<std::unique_ptr<RecordSource>>;

constexpr uint32_t kOneLostIn = 200;

std::unique_ptr<RecordSource> OpenSession(std::string_view edition) {
  std::string path = "corpora/java/captures/scripted-26.1-any.pcap";
  if (edition == "bedrock") path = "corpora/bedrock/captures/2193-deflate-encrypted.pcap";
  if (edition == "beta") path = "corpora/beta/captures/betrock-lo.pcap";
  std::vector<Input> inputs;
  inputs.push_back(Input::Open(path).value());
  const std::vector<Buffer> keys =
      ReadKeys(BuiltInProtocols(), Input::Open("corpora/keys.txt").value()).value();
  return OpenTraffic(BuiltInProtocols(), std::move(inputs), {.keys = keys}).value();
}

std::unique_ptr<RecordSource> CapturedAt(std::string_view role, std::string_view edition) {
  return EditLinks(OpenSession(edition), [role](Link& link) {
    link.captured_at = link.ends[link.ends[0].role == role ? 0 : 1].Label();
  });
}

// Without its first quarter.
std::vector<OwnedRecord> Late(std::span<const OwnedRecord> whole) {
  std::vector<OwnedRecord> records;
  std::set<uint32_t> started;
  for (const OwnedRecord& owned : whole.subspan(whole.size() / 4)) {
    const Record record = owned.view();
    const bool is_first_of_link = started.insert(record.link->id).second;
    if (is_first_of_link && record.kind != RecordKind::kOpen)
      records.emplace_back(record.With(RecordKind::kMidConnection, {}));
    records.push_back(owned);
  }
  return records;
}

std::vector<OwnedRecord> WithGaps(std::vector<OwnedRecord> records, uint64_t seed) {
  Random random(seed);
  for (OwnedRecord& owned : records) {
    if (owned.view().is_message() && random.OneIn(kOneLostIn))
      owned = OwnedRecord(owned.view().With(RecordKind::kGap, {}));
  }
  return records;
}

}  // namespace

std::vector<OwnedRecord> RecordMesh(uint64_t seed, Way way) {
  nebula::SimulationOptions mesh = soak::MeshOf(seed);
  if (way == Way::kMerged) return soak::Merged([&] { return soak::ServerCaptures(mesh); });
  if (way == Way::kLate) mesh.vantage.start_ns = 10 * kSecond;
  if (way == Way::kWithGaps) mesh.vantage.gap_every = kOneLostIn;
  if (way == Way::kAtServer) mesh.vantage.node = "worker:2";
  if (way == Way::kAtGateway) mesh.vantage.node = "gateway:g0";
  if (way == Way::kAfterRestarts) mesh.duration_ns *= 2;
  return ReadAll(*nebula::Simulate(mesh).value()).value();
}

std::vector<OwnedRecord> RecordSession(std::string_view edition, uint64_t seed, Way way) {
  if (way == Way::kAtGateway) return {};
  if (way == Way::kAtServer) return ReadAll(*CapturedAt("server", edition)).value();
  if (way == Way::kMerged) {
    return soak::Merged([&] {
      Sources ends;
      for (const std::string_view role : {"server", "client"})
        ends.push_back(CapturedAt(role, edition));
      return ends;
    });
  }
  Sources runs;
  const int run_count = way == Way::kAfterRestarts ? 3 : 1;
  runs.reserve(run_count);
  for (int run = 0; run < run_count; ++run) runs.push_back(OpenSession(edition));
  std::vector<OwnedRecord> records = ReadAll(*Concatenate(std::move(runs))).value();
  if (way == Way::kLate) return Late(records);
  return way == Way::kWithGaps ? WithGaps(std::move(records), seed) : records;
}

}  // namespace wiretape::mutate
