#include "conformance/reduce/slice.h"

#include "cli/commands/commands.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/trace_output.h"
#include "cli/flags/traffic_flags.h"

namespace wiretape::cli {
namespace {

class SliceInput : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    DeclareSelection(protocols_, flags, selection_);
    player_.Declare(flags, "Messages about this player or their entities");
    kind_.Declare(flags, "Messages that name an entity of this kind");
    output_.Declare(flags);
    return {"slice", "Cut out some records, with the context that they need",
            "wiretape slice incident.wtape --time +4..+9 --link worker:2 -o part.wtape"};
  }

  Result<Exit> Run() override {
    if (Status ready = Prepare(traffic_, output_); !ready) return Forward(ready);
    if (Status found = player_.AddTo(selection_, traffic_); !found) return Forward(found);
    if (Status found = kind_.AddTo(selection_, traffic_); !found) return Forward(found);
    const Result<SliceCounts> counts = Slice(
        protocols_, [&] { return traffic_.OpenPass(traffic_.paths); }, selection_,
        [&](const Record& record) { return output_.Write(record); });
    if (!counts) return Forward(counts);
    if (counts->selected == 0) return Fail("no record matches, so nothing is written");
    const Status finished = output_.Finish(
        Value::Object({{"selected", counts->selected}, {"context", counts->context}}),
        fmt::format("{} selected, and {} as context", counts->selected, counts->context));
    if (!finished) return Forward(finished);
    return traffic_.exit();
  }

  TrafficFlags traffic_{protocols_};
  Selection selection_;
  PlayerFlag player_{protocols_};
  KindFlag kind_{protocols_};
  TraceOutput output_{protocols_, &traffic_.threads()};
};

}  // namespace

std::unique_ptr<Command> SliceCommand(const ProtocolList& protocols) {
  return std::make_unique<SliceInput>(protocols);
}

}  // namespace wiretape::cli
