#include "cli/flags/traffic_flags.h"

#include <fcntl.h>

#include <filesystem>

#include "cli/flags/schema_flag.h"
#include "cli/program/console.h"
#include "cli/program/progress.h"
#include "core/base/text.h"
#include "core/io/output.h"
#include "core/protocol/protocol_list.h"
#include "core/trace/trace_parts.h"
#include "recorder/keys/decrypt.h"
#include "recorder/redact/credentials.h"

namespace wiretape::cli {
std::string NameOf(std::span<const std::string> paths) {
  return (paths.front() == "-" ? "standard input" : Printable(paths.front())) +
         (paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "");
}

void TrafficFlags::Declare(Flags& flags) {
  Flag& inputs =
      flags.Parsed("INPUT", "FILE",
                   "A trace, a capture, a ReplayMod recording or JSON Lines; - is standard input",
                   [this](const std::string& path) {
                     AddInput(path);
                     return Status();
                   });
  inputs.required = true;
  inputs.repeatable = true;
  DeclareHints(flags);
  DeclareReadAs(flags);
  DeclareKeys(flags);
  threads_.Declare(flags);
}

// The flags that follow may name a message, a role or an entity of a schema that it carries.
void TrafficFlags::AddInput(const std::string& path) {
  constexpr size_t kInputsToLookInto = 8;
  paths.push_back(path);
  std::error_code ignored;
  if (paths.size() > kInputsToLookInto || path == "-" ||
      !std::filesystem::is_regular_file(path, ignored)) {
    return;
  }
  if (Result<Input> input = Input::Open(path)) LoadFirstSchemas(protocols_, std::move(*input));
}

void TrafficFlags::DeclareHints(Flags& flags) {
  const auto remember = [&](Flag& flag) {
    flag.set = [this, name = flag.names, set = flag.set](const std::string& value) {
      given_flags_ += fmt::format(" {} {}", name, ShellWord(value));
      return set(value);
    };
  };
  remember(flags.Parsed("--protocol", "NAME", "The protocol, where the input does not show it",
                        [this](const std::string& name) -> Status {
                          const Result<const Protocol*> protocol = protocols_.Named(name);
                          if (!protocol) return Forward(protocol);
                          options.hints.protocol = name;
                          return {};
                        }));
  remember(flags.Number("--protocol-version", "Its version, where the input does not show it",
                        options.hints.version, 1, INT32_MAX));
  remember(flags.Number("--server-port",
                        "The server's port, for TCP connections begun before the capture",
                        options.hints.server_port, 1, UINT16_MAX));
}

void TrafficFlags::DeclareReadAs(Flags& flags) {
  flags.Parsed(
      "--read-as", "VERSION", "Read a version that has no layouts with those of this one",
      [this](const std::string& text) -> Status {
        const int version = ParseNumber<int>(text).value_or(0);
        const auto knows = [&](const Protocol* protocol) { return protocol->codec.Knows(version); };
        if (std::ranges::none_of(protocols_.WithCarried(), knows)) {
          return Fail("{} is not a version with layouts; `wiretape messages --json` lists them",
                      Quoted(text));
        }
        options.hints.read_as = version;
        given_flags_ += fmt::format(" --read-as {}", version);
        return {};
      });
}

void TrafficFlags::DeclareKeys(Flags& flags) {
  flags
      .Parsed("--key", "HEX", "Decrypt with this Bedrock session key or Java shared secret",
              [this](const std::string& hex) -> Status {
                const Result<Buffer> key = ParseKey(protocols_, hex);
                if (!key) return Forward(key);
                // Commands that we print end up in tickets, so they must not hold the key.
                if (options.keys.empty()) given_flags_ += " --key KEY";
                options.keys.push_back(*key);
                return {};
              })
      .repeatable = true;
  flags.Parsed("--key-file", "FILE",
               "The same, with one key on each line; each link uses the one that fits",
               [this](const std::string& path) -> Status {
                 Result<Input> input = Input::Open(path);
                 if (!input) return Forward(input);
                 const Result<std::vector<Buffer>> keys = ReadKeys(protocols_, std::move(*input));
                 if (!keys) return Forward(keys);
                 given_flags_ += " --key-file " + ShellPath(path);
                 key_path_ = path;
                 options.keys.insert(options.keys.end(), keys->begin(), keys->end());
                 return {};
               });
}

void TrafficFlags::DeclareCapturedAt(Flags& flags) {
  flags.Parsed(
      "--captured-at", "ROLE:NAME", "The node at which the traffic was captured",
      [this](const std::string& node) -> Status {
        const std::string_view role = Split(node, ':').front();
        if (!node.contains(':') || node.size() > kMaxNameBytes || !protocols_.HasRole(role)) {
          return Fail("{} is not a node's role and name, such as worker:1", Quoted(node));
        }
        options.captured_at = node;
        return {};
      });
}

Result<std::unique_ptr<RecordSource>> TrafficFlags::OpenAside(std::span<const std::string> some,
                                                              Workers& workers) const {
  std::vector<Input> inputs;
  for (const std::string& path : some) {
    const auto copy = copies_.find(path);
    Result<Input> input =
        copy == copies_.end()
            ? Input::Open(path)
            : Input::Open(fmt::format("/proc/self/fd/{}", copy->second.get()), NameOf({&path, 1}));
    if (!input) return Forward(input);
    if (some.size() > 1) input->Park();
    inputs.push_back(std::move(*input));
  }
  TrafficOptions with_workers = options;
  with_workers.workers = &workers;
  return OpenTraffic(protocols_, std::move(inputs), with_workers);
}

Result<std::unique_ptr<RecordSource>> TrafficFlags::OpenQuietly(
    std::span<const std::string> some) const {
  Result<std::unique_ptr<RecordSource>> source =
      OpenAside(some, reads_ahead_ ? threads_.workers() : Workers::OneThread());
  if (!source) return source;
  return WithProgress(std::move(*source));
}

Result<std::unique_ptr<ReportedTraffic>> TrafficFlags::Open(std::span<const std::string> some) {
  Result<std::unique_ptr<RecordSource>> source = OpenQuietly(some);
  if (!source) return Forward(source);
  passed_.insert(some.front());
  return std::make_unique<ReportedTraffic>(protocols_, std::move(*source), NameOf(some),
                                           options.hints, diagnostics_);
}

Result<std::unique_ptr<RecordSource>> TrafficFlags::OpenPass(std::span<const std::string> some) {
  const bool is_first_pass = !passed_.contains(some.front());
  Result<std::unique_ptr<RecordSource>> source =
      is_first_pass ? Result<std::unique_ptr<RecordSource>>(Open(some)) : OpenQuietly(some);
  if (!source) return source;
  return BlankCredentials(protocols_, std::move(*source));
}

std::vector<std::string> TrafficFlags::files() const {
  std::vector<std::string> all = paths;
  if (!key_path_.empty()) all.push_back(key_path_);
  std::ranges::copy(protocols_.schema_paths(), std::back_inserter(all));
  return all;
}

std::vector<std::vector<std::string>> TrafficFlags::Groups() const {
  std::vector<PartPlace> places(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    // Looking into a pipe would consume it.
    std::error_code ignored;
    if (paths[i] == "-" || !std::filesystem::is_regular_file(paths[i], ignored)) continue;
    if (Result<Input> input = Input::Open(paths[i])) places[i] = PlaceInRecording(*input);
  }
  PlaceDamagedParts(places);

  std::vector<std::vector<std::string>> groups;
  std::map<uint64_t, size_t> group_of_recording;
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string& path = paths[i];
    const uint64_t recording = places[i].recording;
    if (const auto known = group_of_recording.find(recording); known != group_of_recording.end()) {
      groups[known->second].push_back(path);
      continue;
    }
    if (recording != 0) group_of_recording[recording] = groups.size();
    groups.push_back({path});
  }
  return groups;
}

bool TrafficFlags::IsRereadable(const std::string& path) const {
  std::error_code ignored;
  return copies_.contains(path) || (path != "-" && std::filesystem::is_regular_file(path, ignored));
}

bool TrafficFlags::is_rereadable() const {
  return std::ranges::all_of(paths, [this](const std::string& path) { return IsRereadable(path); });
}

Status TrafficFlags::MakeRereadable() {
  for (const std::string& path : paths) {
    if (IsRereadable(path)) continue;
    std::error_code ignored;
    Result<Input> input = Input::Open(path);
    if (!input) return Forward(input);
    Descriptor copy(open(std::filesystem::temp_directory_path(ignored).c_str(),
                         O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
    if (!copy) return Fail("cannot make a temporary copy of {}: {}", input->name(), SystemError());
    while (true) {
      const ByteView bytes = input->Peek(1);
      if (bytes.empty()) break;
      if (Status written = WriteAll(copy.get(), bytes); !written) {
        return Forward(written, "temporary file");
      }
      input->Skip(bytes.size());
    }
    if (!input->status()) return input->status();
    if (!input->damage().empty()) return Fail("{}: {}", input->name(), input->damage());
    copies_[path] = std::move(copy);
  }
  return {};
}

std::string TrafficFlags::CommandFor(std::string_view command,
                                     std::span<const std::string> some) const {
  std::string line = fmt::format("wiretape {}", command);
  for (const std::string& path : some) line += " " + ShellPath(path);
  return line + SchemaFlagsOf(protocols_) + given_flags_;
}

}  // namespace wiretape::cli
