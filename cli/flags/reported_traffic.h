// Tells the user what an input has lost, while a command reads it.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "recorder/flows/deframer.h"

namespace wiretape::cli {

// Passes records on, saying on standard error what was lost or skipped. It sets `incomplete`, which
// must outlive it, if anything was lost or the input is empty.
class ReportedTraffic : public RecordFilter {
 public:
  ReportedTraffic(const ProtocolList& protocols, std::unique_ptr<RecordSource> source,
                  std::string name, TrafficHints hints, bool& incomplete)
      : RecordFilter(std::move(source)),
        protocols_(protocols),
        name_(std::move(name)),
        hints_(std::move(hints)),
        incomplete_(incomplete) {}

  Result<const Record*> Next() override;

  const std::string& name() const { return name_; }

  void Prefer(const Window& window) override {
    windowed_ = true;
    RecordFilter::Prefer(window);
  }

 private:
  void NoteLoss(const Record& record);
  void NoteVersion(const Link& link);
  void NoteSchema(const Link& link);
  void NoteContradiction(const Record& record);

  void WarnOnce(const std::string& message);
  void Conclude();

  const ProtocolList& protocols_;
  std::string name_;
  TrafficHints hints_;
  bool& incomplete_;
  uint64_t records_ = 0;
  uint64_t losses_shown_ = 0;
  uint64_t losses_not_shown_ = 0;
  int last_version_ = -1;
  std::shared_ptr<const SchemaFile> last_schema_;
  int last_contradicting_version_ = 0;
  bool windowed_ = false;
  std::set<std::string> warned_;
};

}  // namespace wiretape::cli
