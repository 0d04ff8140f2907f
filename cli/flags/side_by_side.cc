#include "cli/flags/side_by_side.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "cli/program/console.h"

namespace wiretape::cli {
namespace {

// A larger input keeps two threads busy by itself, and may take much of the memory that they have.
constexpr uintmax_t kLargestSmallInputBytes = kMiB;

bool IsSmall(const std::vector<std::string>& input) {
  uintmax_t bytes = 0;
  for (const std::string& path : input) {
    std::error_code error;
    bytes += std::filesystem::file_size(path, error);
    if (error) return false;
  }
  return bytes <= kLargestSmallInputBytes;
}

// How many inputs to check at once.
int LanesFor(const ProtocolList& protocols, const TrafficFlags& traffic,
             std::span<const std::vector<std::string>> inputs) {
  // Pipes are read in the order given, and all inputs share a codec's memory of names.
  if (!traffic.is_rereadable() || protocols.HasNamedEntities()) return 1;
  const int threads = traffic.threads().workers().threads();
  const int most = std::ranges::all_of(inputs, IsSmall) ? threads : threads / 2;
  return static_cast<int>(std::min<size_t>(most, inputs.size()));
}

// Ends the input with an error if it is not wanted any more, or must wait for its turn. One that
// brings a schema must: the inputs share a limit on those, which goes to the earliest.
class WhileAside : public RecordFilter {
 public:
  WhileAside(const ProtocolList& protocols, std::unique_ptr<RecordSource> source,
             const std::atomic<bool>& is_abandoned)
      : RecordFilter(std::move(source)), protocols_(protocols), is_abandoned_(is_abandoned) {}

  Result<const Record*> Next() override {
    Result<const Record*> next = source().Next();
    if (!next || *next == nullptr) return next;
    if (!is_abandoned_ && !BringsASchema(*(*next)->link)) return next;
    has_given_up_ = true;
    return Fail("it was given up");
  }

  bool has_given_up() const { return has_given_up_; }

 private:
  bool BringsASchema(const Link& link) const {
    if (link.schema == nullptr) return false;
    const Protocol* listed = protocols_.Find(link.protocol);
    return listed == nullptr || listed->schema == nullptr;
  }

  const ProtocolList& protocols_;
  const std::atomic<bool>& is_abandoned_;
  bool has_given_up_ = false;
};

}  // namespace

SideBySide::SideBySide(const ProtocolList& protocols, const TrafficFlags& traffic,
                       const VerdictFlags& verdict,
                       std::span<const std::vector<std::string>> inputs)
    : protocols_(protocols),
      traffic_(traffic),
      verdict_(verdict),
      lanes_(LanesFor(protocols, traffic, inputs)),
      checks_(inputs.size()) {
  if (lanes_.threads() == 1) return;
  for (size_t i = 0; i < inputs.size(); ++i)
    checks_[i].job = lanes_.Start([this, inputs, i] { Run(inputs[i], checks_[i]); });
}

void SideBySide::Run(std::span<const std::string> input, Check& check) const {
  if (is_abandoned_) return;
  Workers workers(traffic_.threads().workers().threads() / lanes_.threads());
  Result<std::unique_ptr<RecordSource>> opened = traffic_.OpenAside(input, workers);
  if (!opened) return;
  auto filter = std::make_unique<WhileAside>(protocols_, std::move(*opened), is_abandoned_);
  const WhileAside& aside = *filter;
  check.diagnostics.held_back.emplace();
  ReportedTraffic reported(protocols_, std::move(filter), NameOf(input), traffic_.options.hints,
                           check.diagnostics);
  Result<CheckResult> result = verdict_.Check(reported, workers);
  if (!aside.has_given_up()) check.result.emplace(std::move(result));
}

std::optional<Result<CheckResult>> SideBySide::Take(size_t index) {
  Check& check = checks_[index];
  check.job.Wait();
  if (!check.result) return std::nullopt;
  for (const std::string& warning : *check.diagnostics.held_back) Warn(warning);
  return std::move(check.result);
}

}  // namespace wiretape::cli
