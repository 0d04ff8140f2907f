#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/result.h"
#include "core/io/descriptor.h"
#include "core/io/line_reader.h"
#include "core/json_lines/json_lines_reader.h"
#include "core/record/record.h"
#include "recorder/lines/line_completer.h"
#include "recorder/live/clock.h"
#include "recorder/live/feed.h"

namespace wiretape {
namespace {

constexpr std::string_view kName = "standard input";

// How long a link waits for its handshake. A hook sees an encrypted link's only after several round
// trips, and has no address to name the ends by instead.
constexpr int64_t kPatience = 5 * kSecond;

// Standard input up to the stop, and then what was already waiting in it.
class StoppableInput : public ByteSource {
 public:
  // `on_silence` is called once nothing has come for as long as a link waits for its handshake.
  StoppableInput(int stop, std::function<void()> on_silence)
      : stop_(stop), on_silence_(std::move(on_silence)) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    if (!left_) {
      std::array<pollfd, 2> waits = {{{stop_, POLLIN}, {STDIN_FILENO, POLLIN}}};
      constexpr int kSilenceMs = kPatience / kMillisecond;
      if (TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), kSilenceMs)) == 0) {
        on_silence_();
        TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), -1));
      }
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
  std::function<void()> on_silence_;
  std::optional<size_t> left_;  // After the stop: how many bytes are still to be read.
};

class LineFeed : public Feed {
 public:
  LineFeed(const ProtocolList& protocols, const TrafficHints& hints)
      : parser_(protocols, {hints.protocol, hints.version}), completer_(protocols, kPatience) {}

  std::string place() const override { return std::string(kName); }

  Status Run(Spool& spool, int stop) override {
    const auto stop_waiting = [&] {
      completer_.StopWaiting();
      Drain(spool);
    };
    LineReader lines({place(), std::make_unique<StoppableInput>(stop, stop_waiting)});
    while (true) {
      const Result<std::optional<std::string_view>> text = lines.Next();
      if (!lines.input().status() || (text && !*text)) break;
      const Status added = text ? Add(**text, lines) : Forward(text);
      if (!added) AddDamage(added.error(), lines, spool);
      Drain(spool);
    }
    stop_waiting();
    return lines.input().status();
  }

 private:
  void AddDamage(const Error& error, const LineReader& lines, Spool& spool) {
    spool.notices().Post(error.message);
    // The error may quote the line, and so a credential, which must stay out of the trace.
    const std::string damage = lines.place() + " could not be understood";
    completer_.AddDamage(WallClockNs(), damage);
    spool.CountDropped(1);
  }

  void Drain(Spool& spool) {
    while (const Record* record = completer_.Pop()) spool.Add(*record);
  }

  Status Add(std::string_view text, const LineReader& lines) {
    if (Status read = line_.Read(text); !read) return Forward(read, lines.place());
    const Result<const Record*> parsed = parser_.Parse(line_);
    if (!parsed) return Forward(parsed, lines.place());
    if (*parsed == nullptr) return {};
    Record record = **parsed;
    if (!parser_.facts().states_time) record.time_ns = WallClockNs();
    completer_.Add(record, parser_);
    return {};
  }

  Line line_;
  LineParser parser_;
  LineCompleter completer_;
};

}  // namespace

std::unique_ptr<Feed> OpenStandardInput(const ProtocolList& protocols, const TrafficHints& hints) {
  return std::make_unique<LineFeed>(protocols, hints);
}

}  // namespace wiretape
