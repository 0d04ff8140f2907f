// Tells the user what an input has lost, while a command reads it.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "recorder/flows/deframer.h"

namespace wiretape::cli {

// What reading has shown about some inputs.
struct Diagnostics {
  bool is_incomplete = false;  // Something was lost, or an input is empty.

  // If it is set, the warnings are kept here and not printed.
  std::optional<std::vector<std::string>> held_back;
};

// Passes records on, saying on standard error what was lost or skipped. The diagnostics must
// outlive it.
class ReportedTraffic : public RecordFilter {
 public:
  ReportedTraffic(const ProtocolList& protocols, std::unique_ptr<RecordSource> source,
                  std::string name, TrafficHints hints, Diagnostics& diagnostics)
      : RecordFilter(std::move(source)),
        protocols_(protocols),
        name_(std::move(name)),
        hints_(std::move(hints)),
        diagnostics_(diagnostics) {}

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

  void Say(std::string_view message);
  void WarnOnce(const std::string& message);
  void Conclude();

  const ProtocolList& protocols_;
  std::string name_;
  TrafficHints hints_;
  Diagnostics& diagnostics_;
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
