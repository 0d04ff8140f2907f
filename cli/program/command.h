// What a subcommand is, free of the library that parses the command line.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/base/text.h"

namespace wiretape {

class ProtocolList;

}  // namespace wiretape

namespace wiretape::cli {

// Both ends are allowed.
template <typename T>
Result<T> ParseNumberFromTo(std::string_view text, T least, T most) {
  const std::optional<T> parsed = ParseNumber<T>(text);
  if (parsed && *parsed >= least && *parsed <= most) return *parsed;
  return Fail("{} is not a number from {} to {}", Quoted(text), least, most);
}

enum class Exit : uint8_t {
  kDone = 0,
  kFailed = 1,      // A rule was broken, or an implementation diverged.
  kUnable = 2,      // The job could not be done.
  kIncomplete = 3,  // Done, but part of the input was lost or nothing could be checked.
};

// One option or positional argument.
struct Flag {
  std::string names;       // "-o,--output", or a positional's name.
  std::string value_name;  // Empty for a switch.
  std::string help;
  std::function<Status(const std::string&)>
      set;  // Called for each value. Its error is a usage error.
  bool required = false;
  bool repeatable = false;
};

// The flags of one command. Each adder binds a flag to a variable, which must outlive the parsing,
// and returns the flag, which lasts until the next is added.
class Flags {
 public:
  Flag& Parsed(std::string names, std::string value_name, std::string help,
               std::function<Status(const std::string&)> set);
  Flag& Switch(std::string names, std::string help, bool& on);
  Flag& Text(std::string names, std::string value_name, std::string help, std::string& text);
  Flag& Texts(std::string names, std::string value_name, std::string help,
              std::vector<std::string>& texts);

  template <typename T>
  Flag& Number(std::string names, std::string help, T& number, std::type_identity_t<T> least,
               std::type_identity_t<T> most) {
    return Parsed(std::move(names), "N", std::move(help),
                  [&number, least, most](const std::string& text) -> Status {
                    const Result<T> parsed = ParseNumberFromTo(text, least, most);
                    if (!parsed) return Forward(parsed);
                    number = *parsed;
                    return {};
                  });
  }

  const std::vector<Flag>& all() const { return flags_; }

 private:
  std::vector<Flag> flags_;
};

// A subcommand. It declares its flags, and is run once they are parsed.
class Command {
 public:
  struct Help {
    std::string_view name;
    std::string_view summary;
    std::string_view example;
  };

  explicit Command(const ProtocolList& protocols) : protocols_(protocols) {}
  virtual ~Command() = default;

  // Binds the flags to members.
  virtual Help Declare(Flags& flags) = 0;

  // An error is shown to the user, and gives Exit::kUnable.
  virtual Result<Exit> Run() = 0;

 protected:
  const ProtocolList& protocols_;
};

// Parses the arguments, runs one of the commands, and reports its error if it has one.
Exit RunCommandLine(int argc, char** argv, const std::vector<std::unique_ptr<Command>>& commands);

// The text as one word for a shell.
std::string ShellWord(std::string_view text);

// The same for a path, which must not be taken for a flag either.
std::string ShellPath(std::string_view path);

}  // namespace wiretape::cli
