#include <thread>

#include "cli/commands/commands.h"
#include "cli/flags/quantity_flags.h"
#include "cli/flags/trace_output.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "cli/program/stop_signal.h"
#include "core/base/text.h"
#include "core/io/output.h"
#include "recorder/flows/recorder.h"
#include "recorder/live/clock.h"
#include "recorder/live/feed.h"
#include "recorder/proxy/proxy.h"

namespace wiretape::cli {
namespace {

// Shows the status line and the notices until the stop.
void ShowStatusUntilStop(Spool& spool, const StopSignal& stop) {
  SpoolCounts before;
  int64_t before_ns = SteadyClockNs();
  while (!stop.Wait(std::chrono::milliseconds(100))) {
    for (const std::string& notice : spool.notices().Take()) Warn(notice);
    const double seconds = static_cast<double>(SteadyClockNs() - before_ns) / kSecond;
    if (seconds < 1) continue;
    const SpoolCounts now = spool.counts();
    const auto rate = [&](uint64_t SpoolCounts::* count) {
      return static_cast<double>(now.*count - before.*count) / seconds;
    };
    ShowProgress(fmt::format("{}, {:.0f} records/s, {:.1f} kB/s, {} dropped, {:.1f} MB written",
                             Count(now.active_links, "link"), rate(&SpoolCounts::records),
                             rate(&SpoolCounts::wire_bytes) / 1e3, now.dropped,
                             static_cast<double>(now.file_bytes) / 1e6));
    before = now;
    before_ns = SteadyClockNs();
  }
  ShowProgress("");
}

class RecordTraffic : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Text("-o,--output", "TRACE", "Where to write; it must not exist", output_.path).required =
        true;
    flags.Text("--listen", "[HOST:]PORT", "Be a proxy here; a bare port is on loopback",
               proxy_.listen);
    flags.Text("--upstream", "[HOST:]PORT", "The server that the proxy forwards to",
               proxy_.upstream);
    DeclareDuration(flags, "--idle-timeout", "Forget a UDP client this silent (default: 60s)",
                    proxy_.idle_ns);
    flags.Switch("--rewrite-pong", "Put the proxy's port into a Bedrock server's pong",
                 proxy_.rewrite_adverts);
    flags.Text("--interface", "NAME", "Capture passively on this interface", interface_);
    flags.Text("--filter", "EXPRESSION", "Capture only this, in tcpdump's language", filter_);
    flags.Switch("--stdin", "Read JSON Lines from a hook in the game", from_stdin_);
    traffic_.DeclareHints(flags);
    traffic_.DeclareCapturedAt(flags);
    DeclareSize(flags, "--rotate-size", "Begin a new file after this many bytes",
                output_.rotation.file_bytes);
    DeclareDuration(flags, "--rotate-time", "Begin a new file after this long",
                    output_.rotation.file_ns);
    DeclareSize(flags, "--budget", "Delete the oldest files to stay within this many bytes",
                output_.rotation.budget_bytes);
    flags.Switch("--keep-secrets", "Do not blank credentials", output_.keep_secrets);
    flags.Switch("--json", "Print the place at the start and the counts at the end as JSON", json_);
    return {"record", "Record live traffic until SIGINT, SIGTERM or SIGHUP",
            "wiretape record --listen 0.0.0.0:25565 --upstream 25566 --budget 2G -o game.wtape"};
  }

  Result<Exit> Run() override {
    if (output_.path.ends_with(".jsonl"))
      return Fail("record writes a trace; `wiretape dump --json` turns that into JSON Lines");
    if (Status allowed = RefuseTerminal(output_.path); !allowed) return Forward(allowed);
    const Result<std::unique_ptr<Feed>> feed = OpenFeed();
    if (!feed) return Forward(feed);
    output_.captured_at = traffic_.options.captured_at;
    const Result<std::unique_ptr<Spool>> started = Spool::Start(protocols_, output_);
    if (!started) return Forward(started);
    Spool& spool = **started;

    const StopSignal stop;
    const std::string place = (*feed)->place();
    if (!from_stdin_) Report(Value::Object({{"listening", place}}), "listening on " + place);
    Status fed;
    std::thread feeder([&] {
      fed = (*feed)->Run(spool, stop.descriptor());
      stop.Raise();
    });
    ShowStatusUntilStop(spool, stop);
    feeder.join();
    if (!fed) {
      spool.Add({.time_ns = WallClockNs(),
                 .kind = RecordKind::kGap,
                 .payload = AsBytes("the recording ended by an error")});
    }
    const Status closed = spool.Close();
    for (const std::string& notice : spool.notices().Take()) Warn(notice);

    const SpoolCounts counts = spool.counts();
    ReportCounts(counts);
    if (!fed || !closed) return Forward(fed ? closed : fed);
    if (counts.records == 0) Warn("nothing was recorded");
    const bool whole = counts.records > 0 && counts.dropped + counts.gaps + counts.unreadable == 0;
    return whole ? Exit::kDone : Exit::kIncomplete;
  }

  Result<std::unique_ptr<Feed>> OpenFeed() const {
    const bool is_proxy = !proxy_.listen.empty() || !proxy_.upstream.empty();
    if (std::ranges::count(std::array{is_proxy, !interface_.empty(), from_stdin_}, true) != 1)
      return Fail("give one source: --listen and --upstream, or --interface, or --stdin");
    if (!filter_.empty() && interface_.empty()) return Fail("--filter needs --interface");
    if (proxy_.rewrite_adverts && !is_proxy) return Fail("--rewrite-pong needs --listen");
    TrafficHints hints = traffic_.options.hints;
    const Protocol* loaded = protocols_.OnlyLoaded();
    if (is_proxy && hints.protocol.empty() && loaded != nullptr) hints.protocol = loaded->name();
    if (from_stdin_) return OpenStandardInput(protocols_, hints);
    if (!hints.protocol.empty() && !RecorderOf(protocols_.Find(hints.protocol)).framing) {
      return Fail("wiretape cannot find the messages of {} in packets; record it with --stdin{}",
                  hints.protocol, loaded != nullptr ? ", or give its schema a framing" : "");
    }
    if (!is_proxy) return OpenSniffer(protocols_, interface_, filter_, hints);
    if (proxy_.listen.empty() || proxy_.upstream.empty())
      return Fail("a proxy needs both --listen and --upstream");
    return OpenProxy(protocols_, proxy_, hints);
  }

  void ReportCounts(const SpoolCounts& counts) const {
    Report(Value::Object({{"output", output_.path},
                          {"files", counts.files},
                          {"records", counts.records},
                          {"messages", counts.messages},
                          {"dropped", counts.dropped},
                          {"gaps", counts.gaps},
                          {"unreadable", counts.unreadable}}),
           fmt::format("{}: {} in {}, {} of them messages and {} raw or encrypted; {} dropped, {}",
                       Printable(output_.path), Count(counts.records, "record"),
                       Count(counts.files, "file"), counts.messages, counts.unreadable,
                       counts.dropped, Count(counts.gaps, "gap")));
  }

  void Report(const Value& json, const std::string& words) const {
    if (IsStandardOutput(output_.path)) {
      Warn(words);
      return;
    }
    if (json_) {
      PrintJson(json);
    } else {
      Print(words + "\n");
    }
    std::ignore = FlushOutput();
  }

  TrafficFlags traffic_{protocols_};
  SpoolOptions output_;
  ProxyOptions proxy_;
  std::string interface_;
  std::string filter_;
  bool from_stdin_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> RecordCommand(const ProtocolList& protocols) {
  return std::make_unique<RecordTraffic>(protocols);
}

}  // namespace wiretape::cli
