#include "cli/program/console.h"

#include <cstdlib>

#include "core/io/output.h"
#include "core/value/json.h"

namespace wiretape::cli {
namespace {

constexpr size_t kBufferSize = 64 * kKiB;

struct Console {
  std::string pending;
  Status status;
  bool closed = false;
  bool shows_progress = false;
  bool output_is_terminal = isatty(STDOUT_FILENO) != 0;
  bool error_is_terminal = isatty(STDERR_FILENO) != 0;
};

Console& TheConsole() {
  static Console console;
  return console;
}

std::string_view Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// There is nowhere left to report a failure of standard error.
void WriteToError(std::string_view text) { std::ignore = WriteAll(STDERR_FILENO, AsBytes(text)); }

}  // namespace

void Print(std::string_view text) {
  Console& console = TheConsole();
  // A long text goes out in pieces, so that it is never held twice.
  for (size_t at = 0; at < text.size(); at += kBufferSize) {
    console.pending += text.substr(at, kBufferSize);
    if (console.pending.size() >= kBufferSize || console.output_is_terminal)
      std::ignore = FlushOutput();
  }
}

void PrintJson(const Value& value) { Print(ToJson(value) + "\n"); }

Palette OutputPalette() {
  static const Palette kPalette{.has_colour = TheConsole().output_is_terminal &&
                                              Environment("NO_COLOR").empty() &&
                                              Environment("TERM") != "dumb"};
  return kPalette;
}

const Status& OutputStatus() { return TheConsole().status; }

Status FlushOutput() {
  Console& console = TheConsole();
  if (console.output_is_terminal) ShowProgress("");
  if (console.status) {
    if (const Status written = WriteAll(STDOUT_FILENO, AsBytes(console.pending)); !written) {
      console.closed = errno == EPIPE;
      console.status = Forward(written, "standard output");
    }
  }
  console.pending.clear();
  return console.status;
}

bool OutputWasClosed() { return TheConsole().closed; }

void Warn(std::string_view message) {
  ShowProgress("");
  WriteToError(fmt::format("wiretape: {}\n", message));
}

void ShowProgress(std::string_view line) {
  Console& console = TheConsole();
  const bool was_showing = console.shows_progress;
  console.shows_progress = !line.empty();
  if (console.error_is_terminal && (was_showing || !line.empty()))
    WriteToError(fmt::format("\r\x1b[K{}", line));
}

}  // namespace wiretape::cli
