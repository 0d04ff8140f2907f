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

// Several files are read as one capture, as tcpdump leaves them when it rotates. They are read
// in the order of their first packets' times, since a ring of files wraps around. A file that is
// cut or damaged yields the packets before the fault, and then a kDamage record.
class CaptureSource : public RecordSource {
 public:
  // Each file must look like a capture. `protocols` must outlive the source.
  CaptureSource(const ProtocolList& protocols, std::vector<Input> files, TrafficHints hints);

  Result<const Record*> Next() override;
  std::vector<std::string> Notes() const override { return pipeline_.Notes(); }
  std::vector<std::string> Skipped() const override { return pipeline_.Skipped(); }
  std::optional<double> Progress() const override;

 private:
  struct File {
    std::unique_ptr<CaptureFile> packets;
    std::optional<Packet> first;  // If it has been read ahead. Its bytes are `first_bytes`.
    Buffer first_bytes;
  };

  // Does nothing unless each file's first packet has a time.
  void SortByTime();
  std::optional<Packet> NextPacket();

  std::deque<File> files_;
  PacketPipeline pipeline_;
};

}  // namespace wiretape
