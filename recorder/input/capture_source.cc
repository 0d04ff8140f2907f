#include "recorder/input/capture_source.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/io/input.h"
#include "core/record/record.h"
#include "core/record/undated_loss.h"

namespace wiretape {

CaptureSource::CaptureSource(const ProtocolList& protocols, std::vector<Input> files,
                             TrafficHints hints)
    : pipeline_(protocols, std::move(hints), kNamingPatience) {
  for (Input& file : files) {
    files_.push_back({CaptureFile::Open(std::move(file))});
    if (files.size() == 1) return;
    File& added = files_.back();
    added.first = added.packets->Next();
    if (added.first) added.first_bytes = ToBuffer(added.first->bytes);
    added.packets->Park();
  }
  SortByTime();
}

void CaptureSource::SortByTime() {
  const auto lacks_time = [](const File& file) { return file.first && !file.first->time_ns; };
  if (std::ranges::any_of(files_, lacks_time)) return;
  std::multimap<int64_t, File> by_time;
  int64_t time_ns = INT64_MIN;
  for (File& file : files_) {
    // A file without packets stays behind the one that was named before it.
    time_ns = file.first.value_or(Packet()).time_ns.value_or(time_ns);
    by_time.emplace(time_ns, std::move(file));
  }
  files_.clear();
  for (auto& [start_ns, file] : by_time) files_.push_back(std::move(file));
}

std::optional<Packet> CaptureSource::NextPacket() {
  File& file = files_.front();
  std::optional<Packet> packet = std::exchange(file.first, std::nullopt);
  if (packet) {
    packet->bytes = file.first_bytes;
  } else {
    packet = file.packets->Next();
  }
  if (const uint64_t drops = file.packets->TakeDrops(); drops > 0) {
    pipeline_.AddLoss(RecordKind::kGap,
                      fmt::format("the capture says that it dropped {} {}; capture with a "
                                  "larger buffer (-B) or a narrower filter",
                                  Count(drops, "packet"), kBeforeThis));
  }
  return packet;
}

Result<const Record*> CaptureSource::Next() {
  while (true) {
    const Record* record = pipeline_.queue().Pop();
    if (record != nullptr || files_.empty()) return record;

    const CaptureFile& file = *files_.front().packets;
    if (const std::optional<Packet> packet = NextPacket()) {
      pipeline_.Add(*packet);
      continue;
    }
    if (!file.input().status()) return Forward(file.input().status());
    if (!file.damage().empty()) pipeline_.AddLoss(RecordKind::kDamage, file.damage());
    files_.pop_front();
    if (files_.empty()) pipeline_.Finish();
  }
}

std::optional<double> CaptureSource::Progress() const {
  return files_.empty() ? 1 : files_.front().packets->input().progress();
}

}  // namespace wiretape
