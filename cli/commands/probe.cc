#include "cli/commands/commands.h"
#include "cli/flags/quantity_flags.h"
#include "cli/flags/session_output.h"
#include "cli/flags/verdict_flags.h"
#include "cli/program/console.h"
#include "cli/program/stop_signal.h"
#include "replayer/live/session.h"

namespace wiretape::cli {
namespace {

class ProbeServer : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Text("ADDRESS", "[HOST:]PORT", "The server; a bare port is on loopback", address_)
        .required = true;
    flags.Text("--protocol", "NAME", "java (the default) or beta", protocol_name_);
    flags.Number("--protocol-version", "Speak this version, and send no status ping", link_.version,
                 1, INT32_MAX);
    flags.Number("--read-as", "Read a version that has no layouts with those of this one",
                 link_.read_as, 1, INT32_MAX);
    flags.Text("--name", "NAME", "The player's name (default: wiretape)", player_.name);
    DeclareDuration(flags, "--duration", "How long to stay after joining (default: 10s)",
                    options_.stay_ns);
    DeclareDuration(flags, "--timeout", "How long connecting and joining may take (default: 20s)",
                    options_.patience_ns);
    output_.Declare(flags);
    verdict_.Declare(flags);
    return {"probe", "Join a server as a player, and check all that it sends",
            "wiretape probe localhost:25565 --duration 30 -o visit.wtape"};
  }

  Result<Exit> Run() override {
    const Result<const Protocol*> protocol = ChooseProtocol();
    if (!protocol) return Forward(protocol);
    const Result<SocketAddress> server = SocketAddress::Resolve(address_);
    if (!server) return Forward(server);
    if (Status prepared = verdict_.Prepare(); !prepared) return Forward(prepared);
    if (Status opened = output_.Open({&verdict_.expect_path(), 1}); !opened) return Forward(opened);

    const StopSignal stop;
    options_.stop = stop.descriptor();
    if (Status chosen = ChooseVersion(**protocol, *server); !chosen) return Forward(chosen);
    const auto session = Session::Join(**protocol, link_, *server, player_, nullptr, options_);
    if (!session) return Forward(session);
    Result<CheckResult> result = verdict_.Check(*output_.Keep(**session));
    if (!result) return Forward(result);
    if (Status saved = output_.Commit(); !saved) return Forward(saved);
    return Conclude(**session, std::move(*result));
  }

  // By default, the first that can ask a server for its version.
  Result<const Protocol*> ChooseProtocol() const {
    for (const Protocol& each : protocols_) {
      const bool can_ask = each.live != nullptr && each.live->make_enquirer != nullptr;
      if (protocol_name_.empty() && can_ask) return &each;
    }
    Result<const Protocol*> protocol = protocols_.Named(protocol_name_);
    if (!protocol) return Forward(protocol, "--protocol");
    if (const auto part = LivePartOf(**protocol); !part) return Forward(part);
    return protocol;
  }

  Status ChooseVersion(const Protocol& protocol, const SocketAddress& server) {
    const Codec& codec = protocol.codec;
    link_.protocol = protocol.name();
    if (link_.read_as != 0 && !codec.Knows(link_.read_as))
      return Fail("--read-as: {} {} has no layouts either", codec.name(), link_.read_as);
    if (link_.version == 0) {
      const Result<int> version = Session::AskVersion(protocol, server, options_);
      if (!version) return Forward(version);
      link_.version = *version;
    }
    if (codec.Knows(link_.version)) link_.read_as = 0;
    if (link_.version > 0 && codec.Knows(link_.layout_version())) return {};
    return Fail(
        "{} {} has no layouts; --protocol-version speaks another version, and --read-as names one "
        "to read it as",
        codec.name(), link_.version);
  }

  // A rule that was broken stands, however the visit ended.
  Result<Exit> Conclude(const Session& session, CheckResult result) {
    const Ending& ending = session.ending();
    const bool has_findings = !result.findings.listed().empty();
    if (!session.has_joined() && result.findings.CountOf(Severity::kError) == 0)
      return Fail("could not join {}: {}", Printable(address_), ending.words);
    if (ending.cause != Ending::kFinished)
      result.ledger.Add({"the rest of the visit, since " + ending.words, /*is_loss=*/true});
    // The game's own server sends the time every second, but no client insists on that.
    constexpr int64_t kNotableSilence = 3 * kSecond;
    if (session.final_silence_ns() >= kNotableSilence) {
      result.ledger.Add({fmt::format("whether the server hangs: it sent nothing in the last {} s, "
                                     "and only a --duration over 30 can tell",
                                     session.final_silence_ns() / kSecond),
                         /*is_loss=*/false});
    }

    const std::string trace = output_.path().empty() ? "TRACE" : ShellPath(output_.path());
    verdict_.Add(
        {.name = fmt::format("{} ({} {})", Printable(address_), link_.protocol, link_.version),
         .dump_command = "wiretape dump " + trace,
         .result = std::move(result)});
    if (has_findings && output_.path().empty()) {
      std::ignore = FlushOutput();
      Warn("to see the records of a finding, probe again with -o TRACE");
    }
    return verdict_.Conclude({output_.path()});
  }

  std::string address_;
  std::string protocol_name_;
  Link link_;
  Player player_;
  SessionOptions options_{.stay_ns = 10 * kSecond};
  SessionOutput output_{protocols_};
  VerdictFlags verdict_{protocols_};
};

}  // namespace

std::unique_ptr<Command> ProbeCommand(const ProtocolList& protocols) {
  return std::make_unique<ProbeServer>(protocols);
}

}  // namespace wiretape::cli
