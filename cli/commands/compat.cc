#include "conformance/compat/compat.h"

#include <fmt/format.h>

#include <array>
#include <list>
#include <string>

#include "cli/commands/commands.h"
#include "cli/flags/verdict_flags.h"
#include "cli/program/console.h"
#include "conformance/compat/compat_report.h"
#include "core/base/text.h"
#include "core/loaded/schema_file.h"

namespace wiretape::cli {
namespace {

class CompareVersions : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags
        .Text("OLD", "SCHEMA[:VERSION]", "A .wire file, or a built-in protocol such as nebula:19",
              old_)
        .required = true;
    flags.Text("NEW", "SCHEMA[:VERSION]", "The same, after the change", new_).required = true;
    flags.Switch("--promised-only",
                 "Compare the newest two versions only if a \"compatible\" line has both",
                 only_promised_);
    flags.Text("--junit", "FILE", "Also write JUnit XML", junit_path_);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"compat", "Say whether two versions of a protocol can read each other",
            "wiretape compat nebula:24 nebula:25"};
  }

  Result<Exit> Run() override {
    const Result<compat::Side> old_side = Open(old_);
    if (!old_side) return Forward(old_side);
    const Result<compat::Side> new_side = Open(new_);
    if (!new_side) return Forward(new_side);
    const Result<compat::Comparison> comparison =
        compat::Compare(*old_side, *new_side, only_promised_);
    if (!comparison) return Forward(comparison);
    if (json_) {
      PrintJson(CompatJson(*comparison));
    } else {
      Print(CompatText(*comparison, OutputPalette()));
    }
    const std::array inputs = {old_side->name, new_side->name};
    if (Status written = WriteJunit(junit_path_, inputs, CompatJunit(*comparison)); !written)
      return Forward(written);
    if (comparison->CountBreaks() > 0) return Exit::kFailed;
    return OutcomeOf(*comparison) == "compatible" ? Exit::kDone : Exit::kIncomplete;
  }

  Result<compat::Side> Open(const std::string& argument) {
    const size_t colon = argument.rfind(':');
    const std::optional<int> version =
        colon != std::string::npos ? ParseNumber<int>(argument.substr(colon + 1)) : std::nullopt;
    const std::string name = version ? argument.substr(0, colon) : argument;
    const Protocol* protocol = protocols_.Find(name);
    if (protocol != nullptr && !version) {
      return Fail("give a version of {0}, as in {0}:{1}", name,
                  protocol->codec.traits().reference_version);
    }
    if (protocol == nullptr) {
      ProtocolList& list = lists_.emplace_back(protocols_);
      if (Status added = loaded::AddSchemaFile(list, name); !added) return Forward(added);
      protocol = list.OnlyLoaded();
    }
    if (protocol == nullptr)
      return Fail("{}: it only extends a protocol, and so has no versions of its own",
                  Printable(name));
    if (version && !protocol->codec.Knows(*version)) {
      return Fail("{} has no version {}; it has: {}", Printable(name), *version,
                  fmt::join(protocol->codec.traits().versions, ", "));
    }
    return compat::Side{name, *protocol, version};
  }

  std::string old_;
  std::string new_;
  bool only_promised_ = false;
  std::string junit_path_;
  bool json_ = false;
  std::list<ProtocolList> lists_;  // One for each schema, since both have the same name.
};

}  // namespace

std::unique_ptr<Command> CompatCommand(const ProtocolList& protocols) {
  return std::make_unique<CompareVersions>(protocols);
}

}  // namespace wiretape::cli
