#include "recorder/merge/merge.h"

#include "cli/commands/commands.h"
#include "cli/flags/trace_output.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "core/base/text.h"

namespace wiretape::cli {
namespace {

class MergeInputs : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    output_.Declare(flags);
    return {"merge", "Join captures from several machines into one trace",
            "wiretape merge worker1.wtape worker2.wtape gateway.wtape -o incident.wtape"};
  }

  Result<Exit> Run() override {
    traffic_.NeverReadAhead();
    if (Status ready = Prepare(traffic_, output_); !ready) return Forward(ready);
    std::vector<std::unique_ptr<RecordSource>> first_pass;
    std::vector<std::unique_ptr<RecordSource>> second_pass;
    const std::vector<std::vector<std::string>> groups = traffic_.Groups();
    for (const std::vector<std::string>& group : groups) {
      auto first = traffic_.OpenPass(group);
      auto second = traffic_.OpenPass(group);
      if (!first || !second) return Forward(first ? second : first);
      first_pass.push_back(std::move(*first));
      second_pass.push_back(std::move(*second));
    }
    const Result<Survey> survey = SurveyInputs(first_pass);
    if (!survey) return Forward(survey);
    const Result<uint64_t> dropped =
        Merge(second_pass, *survey, [&](const Record& record) { return output_.Write(record); });
    if (!dropped) return Forward(dropped);

    Value shifts = Value::Array();
    for (size_t i = 0; i < survey->inputs.size(); ++i) {
      const int64_t shift_ns = survey->inputs[i].clock_shift_ns;
      shifts.Push(Value::Wide(shift_ns));
      if (shift_ns == 0) continue;
      Warn(fmt::format("{}: its times are moved by {:+.3f} s to match the others",
                       Printable(groups[i].front()), static_cast<double>(shift_ns) / kSecond));
    }
    const Status finished =
        output_.Finish(Value::Object({{"copies_dropped", *dropped}, {"clock_shifts_ns", shifts}}),
                       fmt::format("dropped {} that two inputs held", Count(*dropped, "message")));
    if (!finished) return Forward(finished);
    return traffic_.exit();
  }

  TrafficFlags traffic_{protocols_};
  TraceOutput output_{protocols_, &traffic_.threads()};
};

}  // namespace

std::unique_ptr<Command> MergeCommand(const ProtocolList& protocols) {
  return std::make_unique<MergeInputs>(protocols);
}

}  // namespace wiretape::cli
