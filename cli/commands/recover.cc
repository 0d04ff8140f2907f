#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/flags/trace_output.h"
#include "cli/program/console.h"
#include "cli/program/progress.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/io/output.h"
#include "core/trace/trace_reader.h"

namespace wiretape::cli {
namespace {

constexpr size_t kMostLossesListed = 1000;

// Sums up records, whatever their numbers.
class Digest {
 public:
  void Add(const Record& record) {
    const std::array<int64_t, 6> facts = {record.time_ns,
                                          record.link->id,
                                          record.sender,
                                          static_cast<int>(record.kind),
                                          static_cast<int>(record.delivery),
                                          static_cast<int>(record.phase)};
    sum_ = Hash({reinterpret_cast<const uint8_t*>(facts.data()), sizeof facts}, sum_);
    sum_ = Hash(record.payload, sum_);
  }

  bool operator==(const Digest&) const = default;

 private:
  uint64_t sum_ = 0;
};

class Recover : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Texts("TRACE", "FILE", "A damaged trace, or the files of one recording", paths_)
        .required = true;
    output_.Declare(flags);
    threads_.Declare(flags);
    return {"recover", "Write a clean, indexed trace from a damaged one, and list what was lost",
            "wiretape recover crashed.wtape -o incident.wtape"};
  }

  Result<Exit> Run() override {
    std::error_code ignored;
    const std::string& path = output_.path();
    if (IsStandardOutput(path) || path.ends_with(".jsonl") ||
        std::filesystem::is_other(path, ignored))
      return Fail("recover reads its result back, so -o must name a trace file");
    auto source = OpenTraces(paths_);
    if (!source) return Forward(source);
    if (Status opened = output_.Open(paths_); !opened) return Forward(opened);
    const std::unique_ptr<RecordSource> records = WithProgress(std::move(*source));
    const Status copied =
        ForEachRecord(*records, [&](const Record& record) { return Copy(record); });
    if (!copied) return Forward(copied);
    for (const std::string& note : records->Notes()) Warn(note);
    if (Status committed = output_.Commit(); !committed) return Forward(committed);
    if (Status verified = Verify(); !verified) return Forward(verified);

    std::string words = damaged_ == 0 ? "verified; nothing was damaged" : "verified. Damage:";
    for (const std::string& damage : damage_) words += "\n  " + damage;
    if (damaged_ > damage_.size())
      words += fmt::format("\n  and {} more", damaged_ - damage_.size());
    output_.Report(Value::Object({{"damage", Value::ArrayOf(damage_)}, {"gaps", gaps_}}), words);
    return gaps_ > 0 ? Exit::kIncomplete : Exit::kDone;
  }

  // Anything else could hold credentials, which this command does not blank.
  Result<std::unique_ptr<RecordSource>> OpenTraces(std::span<const std::string> paths) const {
    std::vector<Input> inputs;
    bool has_trace = false;
    for (const std::string& path : paths) {
      Result<Input> input = Input::Open(path);
      if (!input) return Forward(input);
      // A crash or a full disk can leave the last file of a recording empty. OpenTraffic skips it.
      const bool is_empty_part = paths.size() > 1 && input->Peek(1).empty();
      if (!is_empty_part) has_trace = true;
      if (!is_empty_part && !IsTrace(protocols_, *input))
        return Fail("{}: is not a trace; `wiretape import` reads a damaged capture", input->name());
      if (paths.size() > 1) input->Park();
      inputs.push_back(std::move(*input));
    }
    if (!has_trace) return Fail("every input is empty");
    return OpenTraffic(protocols_, std::move(inputs), {.workers = &threads_.workers()});
  }

  // Damage that cost records becomes a gap, so that no rule relies on what is gone.
  Status Copy(Record record) {
    if (record.kind != RecordKind::kDamage) {
      last_time_ns_ = record.time_ns;
    } else {
      ++damaged_;
      if (damaged_ <= kMostLossesListed) damage_.push_back(Printable(AsText(record.payload)));
      if (!MayHaveLostRecords(record)) return {};
      ++gaps_;
      record.kind = RecordKind::kGap;
      record.time_ns = last_time_ns_.value_or(record.time_ns);
    }
    written_.Add(record);
    return output_.Write(record);
  }

  Status Verify() const {
    Result<Input> input = Input::Open(output_.path());
    if (!input) return Forward(input);
    TraceReader reader(std::move(*input));
    const bool indexed = reader.StoredTotals().has_value();
    Digest read;
    const Status status = ForEachRecord(reader, [&](const Record& record) { read.Add(record); });
    if (!status || (indexed && read == written_)) return status;
    return Fail("{}: does not read back as it was written", Printable(output_.path()));
  }

  std::vector<std::string> paths_;
  ThreadsFlag threads_;
  TraceOutput output_{protocols_, &threads_};
  Digest written_;
  std::optional<int64_t> last_time_ns_;
  std::vector<std::string> damage_;
  uint64_t damaged_ = 0;
  uint64_t gaps_ = 0;
};

}  // namespace

std::unique_ptr<Command> RecoverCommand(const ProtocolList& protocols) {
  return std::make_unique<Recover>(protocols);
}

}  // namespace wiretape::cli
