#include "recorder/input/capture_source.h"

#include <optional>
#include <utility>
#include <vector>

#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

// Long enough for a handshake on a poor network, and for a gateway to dial its first worker.
constexpr int64_t kNamingPatience = 10 * kSecond;

}  // namespace

CaptureSource::CaptureSource(const ProtocolList& protocols, std::vector<Input> files,
                             TrafficHints hints)
    : pipeline_(protocols, std::move(hints), kNamingPatience) {
  for (Input& file : files) files_.push_back(CaptureFile::Open(std::move(file)));
}

Result<const Record*> CaptureSource::Next() {
  while (true) {
    const Record* record = pipeline_.queue().Pop();
    if (record != nullptr || files_.empty()) return record;

    CaptureFile& file = *files_.front();
    if (const std::optional<Packet> packet = file.Next()) {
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
  return files_.empty() ? 1 : files_.front()->input().progress();
}

}  // namespace wiretape
