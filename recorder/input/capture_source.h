// The records in capture files.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/record.h"
#include "core/record/record_source.h"
#include "recorder/capture/capture_file.h"
#include "recorder/flows/packet_pipeline.h"

namespace wiretape {

// Several files are read as one capture, as tcpdump leaves them when it rotates. A file that is cut
// or damaged yields the packets before the fault, and then a kDamage record.
class CaptureSource : public RecordSource {
 public:
  // Each file must look like a capture. `protocols` must outlive the source.
  CaptureSource(const ProtocolList& protocols, std::vector<Input> files, TrafficHints hints);

  Result<const Record*> Next() override;
  std::vector<std::string> Notes() const override { return pipeline_.Notes(); }
  std::vector<std::string> Skipped() const override { return pipeline_.Skipped(); }
  std::optional<double> Progress() const override;

 private:
  std::deque<std::unique_ptr<CaptureFile>> files_;
  PacketPipeline pipeline_;
};

}  // namespace wiretape
