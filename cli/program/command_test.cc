#include "cli/program/command.h"

#include <gmock/gmock.h>

#include "cli/program/console.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::cli {
namespace {

using testing::HasSubstr;

class Greet : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Texts("NAME", "NAME", "Whom to greet", names_).required = true;
    flags.Number("--times", "How often", times_, 1, 3);
    return {"greet", "Says hello", "wiretape greet Bo"};
  }

  Result<Exit> Run() override {
    if (names_.front() == "nobody") return Fail("there is nobody to greet");
    Print(fmt::format("{} x{}\n", Join(names_), times_));
    return Exit::kIncomplete;
  }

  std::vector<std::string> names_;
  int times_ = 1;
};

struct Ran {
  Exit exit;
  std::string output;
  std::string errors;
};

Ran RunWith(std::vector<std::string> words) {
  words.insert(words.begin(), "wiretape");
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (std::string& word : words) argv.push_back(word.data());
  const ProtocolList protocols = {};
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(std::make_unique<Greet>(protocols));

  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Exit exit = RunCommandLine(static_cast<int>(argv.size()), argv.data(), commands);
  return {exit, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

TEST(CommandLineTest, RunsTheCommandWithItsFlagsAndPassesOnItsExitCode) {
  const Ran ran = RunWith({"greet", "Al", "--times", "3", "Bo"});
  EXPECT_EQ(ran.output, "Al, Bo x3\n");
  EXPECT_EQ(ran.exit, Exit::kIncomplete);
}

TEST(CommandLineTest, AWrongValueNamesItsFlagAndRunsNothing) {
  const Ran ran = RunWith({"greet", "Al", "--times", "4"});
  EXPECT_EQ(ran.errors, "wiretape: --times: \"4\" is not a number from 1 to 3\n");
  EXPECT_EQ(ran.output, "");
  EXPECT_EQ(ran.exit, Exit::kUnable);
}

TEST(CommandLineTest, ACommandsErrorGoesToStandardError) {
  const Ran ran = RunWith({"greet", "nobody"});
  EXPECT_EQ(ran.errors, "wiretape: there is nobody to greet\n");
  EXPECT_EQ(ran.exit, Exit::kUnable);
}

TEST(CommandLineTest, AUsageErrorPointsToTheHelpWhichHasAnExample) {
  EXPECT_THAT(RunWith({"greet"}).errors, HasSubstr("see `wiretape greet --help`"));
  EXPECT_THAT(RunWith({"greet", "--help"}).output, HasSubstr("Example:\n  wiretape greet Bo"));
}

TEST(ShellWordTest, QuotesOnlyWhatAShellWouldChange) {
  EXPECT_EQ(ShellWord("traces/a-1.wtape"), "traces/a-1.wtape");
  EXPECT_EQ(ShellWord(""), "''");
  EXPECT_EQ(ShellWord("Bo's $file"), R"('Bo'\''s $file')");
}

TEST(ShellWordTest, WhatMustNotBePrintedIsSpeltByPrintf) {
  EXPECT_EQ(ShellWord("a\tb"), R"word("$(printf 'a\011b')")word");
  EXPECT_EQ(ShellPath("-n"), "./-n");
  EXPECT_EQ(ShellPath("-"), "-");
}

}  // namespace
}  // namespace wiretape::cli
