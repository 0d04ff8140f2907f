#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/io/descriptor.h"
#include "core/io/line_reader.h"
#include "core/json_lines/json_lines_reader.h"
#include "core/record/record.h"
#include "core/value/json.h"
#include "recorder/live/clock.h"
#include "recorder/live/feed.h"

namespace wiretape {
namespace {

constexpr std::string_view kName = "standard input";

// Standard input up to the stop, and then what was already waiting in it.
class StoppableInput : public ByteSource {
 public:
  explicit StoppableInput(int stop) : stop_(stop) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    if (!left_) {
      std::array<pollfd, 2> waits = {{{stop_, POLLIN}, {STDIN_FILENO, POLLIN}}};
      TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1));
      if (waits[0].revents != 0) left_ = Waiting();
    }
    if (left_ == 0) return 0;
    const ssize_t size = TEMP_FAILURE_RETRY(
        read(STDIN_FILENO, into.data(), std::min(into.size(), left_.value_or(into.size()))));
    // Another reader of a non-blocking pipe may have been quicker.
    if (size < 0 && errno == EAGAIN) return left_ ? 0 : Read(into);
    if (size < 0) return Fail("cannot read: {}", SystemError());
    if (left_) *left_ -= size;
    return size;
  }

 private:
  static size_t Waiting() {
    int size = 0;
    return ioctl(STDIN_FILENO, FIONREAD, &size) == 0 ? std::min<size_t>(size, kMiB) : 0;
  }

  int stop_;
  std::optional<size_t> left_;  // After the stop: how many bytes are still to be read.
};

class LineFeed : public Feed {
 public:
  LineFeed(const ProtocolList& protocols, const TrafficHints& hints)
      : parser_(protocols, {hints.protocol, hints.version}) {}

  std::string place() const override { return std::string(kName); }

  Status Run(Spool& spool, int stop) override {
    LineReader lines({place(), std::make_unique<StoppableInput>(stop)});
    while (true) {
      const Result<std::optional<std::string_view>> text = lines.Next();
      if (!lines.input().status()) return lines.input().status();
      if (text && !*text) return {};
      if (!text) {
        AddDamage(text.error(), lines, spool);
      } else if (const Status added = Add(**text, lines, spool); !added) {
        AddDamage(added.error(), lines, spool);
      }
    }
  }

 private:
  static void AddDamage(const Error& error, const LineReader& lines, Spool& spool) {
    spool.notices().Post(error.message);
    // The error may quote the line, and so a credential, which must stay out of the trace.
    const std::string damage = lines.place() + " could not be understood";
    spool.Add({.time_ns = WallClockNs(), .kind = RecordKind::kDamage, .payload = AsBytes(damage)});
    spool.CountDropped(1);
  }

  Status Add(std::string_view text, const LineReader& lines, Spool& spool) {
    const Result<Value> line = ParseJson(text);
    if (!line) return Forward(line, lines.place());
    const Result<const Record*> parsed = parser_.Parse(*line);
    if (!parsed) return Forward(parsed, lines.place());
    Record record = **parsed;
    if ((*line)["time_ns"].is_null()) record.time_ns = WallClockNs();
    spool.Add(record);
    return {};
  }

  LineParser parser_;
};

}  // namespace

std::unique_ptr<Feed> OpenStandardInput(const ProtocolList& protocols, const TrafficHints& hints) {
  return std::make_unique<LineFeed>(protocols, hints);
}

}  // namespace wiretape
