#include "cli/program/progress.h"

#include <unistd.h>

#include "cli/program/console.h"
#include "core/base/text.h"

namespace wiretape::cli {
namespace {

class ProgressFilter : public RecordFilter {
 public:
  using RecordFilter::RecordFilter;

  Result<const Record*> Next() override {
    constexpr uint64_t kRecordsBetweenLooks = 256;
    ++records_;
    if (records_ % kRecordsBetweenLooks == 0) line_.Update(records_, "record", Progress());
    return source().Next();
  }

 private:
  ProgressLine line_;
  uint64_t records_ = 0;
};

}  // namespace

ProgressLine::~ProgressLine() { ShowProgress(""); }

void ProgressLine::Update(uint64_t count, std::string_view noun, std::optional<double> done) {
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at_ < std::chrono::milliseconds(500)) return;
  shown_at_ = now;
  ShowProgress(Count(count, noun) + (done ? fmt::format(", {:.0f}%", 100 * *done) : ""));
}

std::unique_ptr<RecordSource> WithProgress(std::unique_ptr<RecordSource> source) {
  if (isatty(STDERR_FILENO) == 0) return source;
  return std::make_unique<ProgressFilter>(std::move(source));
}

}  // namespace wiretape::cli
