// ChildProcess, and the testee that is built on it. No test here may have two at once.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <string>
#include <vector>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/value/json.h"
#include "replayer/testee/child_process.h"
#include "replayer/testee/testee.h"

namespace wiretape {
namespace {

using std::chrono::milliseconds;
using testing::HasSubstr;
using Reading = ChildProcess::Reading;

// No passing test waits this long.
constexpr milliseconds kAmple(30'000);

std::unique_ptr<ChildProcess> Start(const std::string& command) {
  return ChildProcess::Start(command).value();
}

TEST(ChildProcessTest, OutputComesALineAtATimeAndThenWhatIsLeft) {
  const auto child = Start(R"(printf 'one\n\nthr'; exit 3)");
  EXPECT_EQ(child->ReadLine(kAmple).text, "one");
  EXPECT_EQ(child->ReadLine(kAmple).kind, Reading::kLine);
  const Reading last = child->ReadLine(kAmple);
  EXPECT_EQ(last.kind, Reading::kEnded);
  EXPECT_EQ(last.text, "thr");
  EXPECT_EQ(child->HowItEnded(), "exited with status 3");
}

TEST(ChildProcessTest, AChildThatItDidNotStartIsLeftAlone) {
  const pid_t other = fork();
  if (other == 0) {
    sleep(60);
    _exit(0);
  }
  EXPECT_EQ(Start("echo hello; sleep 60")->ReadLine(kAmple).text, "hello");
  EXPECT_EQ(waitpid(other, nullptr, WNOHANG), 0);
  kill(other, SIGKILL);
  waitpid(other, nullptr, 0);
}

TEST(ChildProcessTest, InputFarLargerThanAPipeBlocksNeitherSide) {
  const auto child = Start("cat");
  const std::string line(1'000'000, 'x');
  child->Queue(line + "\n");
  EXPECT_EQ(child->ReadLine(kAmple).text.size(), line.size());
  child->CloseInput();
  EXPECT_EQ(child->ReadLine(kAmple).kind, Reading::kEnded);
}

TEST(ChildProcessTest, WritingToACommandThatClosedItsInputIsHarmless) {
  const auto child = Start("exec <&-; echo closed; sleep 60");
  EXPECT_EQ(child->ReadLine(kAmple).text, "closed");
  child->Queue("anyone there?\n");
  EXPECT_EQ(child->ReadLine(milliseconds(50)).kind, Reading::kSilent);
}

TEST(ChildProcessTest, SaysHowTheCommandEnded) {
  const auto how = [](const std::string& command) {
    const auto child = Start(command);
    EXPECT_EQ(child->ReadLine(kAmple).kind, Reading::kEnded);
    return child->HowItEnded();
  };
  EXPECT_EQ(how("kill -9 $$"), "was killed by signal 9");
  EXPECT_EQ(how("exec >&-; sleep 60"), "closed its output");
  // What it left in the background still holds the pipe open.
  EXPECT_EQ(how("sleep 60 & exit 0"), "exited with status 0");
}

TEST(ChildProcessTest, OnlyTheEndOfStandardErrorIsKept) {
  const auto child = Start("printf '%05000d' 7 >&2");
  child->ReadLine(kAmple);
  child->HowItEnded();
  EXPECT_EQ(child->error_output(), std::string(3999, '0') + "7");
}

TEST(ChildProcessTest, AnEndlessLineIsCutOff) {
  EXPECT_EQ(Start("cat /dev/zero")->ReadLine(kAmple).kind, Reading::kTooLong);
}

TEST(ChildProcessTest, NothingOutlivesItEvenInASessionOfItsOwn) {
  auto child = Start("setsid sh -c 'echo $$; exec sleep 60' & wait");
  const pid_t escaped = std::stoi(child->ReadLine(kAmple).text);
  // Signal 0 only asks whether the process exists.
  EXPECT_EQ(kill(escaped, 0), 0);
  child.reset();
  EXPECT_EQ(kill(escaped, 0), -1);
}

constexpr std::string_view kGreet =
    R"(echo '{"wiretape":1,"name":"sh","protocols":[{"protocol":"toy","versions":[1],"operations":["decode"]}]}')";

class ProcessTesteeTest : public testing::Test {
 protected:
  // Starts a testee that greets, and then runs `script`.
  void Launch(std::string_view script, milliseconds patience = kAmple) {
    testee_.reset();
    testee_ =
        StartTestee(toy::Protocols(), fmt::format("{}; {}", kGreet, script), patience).value();
  }

  // Asks the operations "a" and "b".
  Testee::Answers AskTwo() {
    return testee_->Ask(std::vector{QuotedJson("{'op':'a'}"), QuotedJson("{'op':'b'}")});
  }

  std::string TroubleWith(std::string_view script) {
    Launch(script);
    return AskTwo().trouble;
  }

  static std::string WhyNotStarted(const std::string& command) {
    const auto testee = StartTestee(toy::Protocols(), command, kAmple);
    return testee ? "it started" : testee.error().message;
  }

  std::unique_ptr<Testee> testee_;
};

TEST_F(ProcessTesteeTest, KeysThatMeanNothingAreNotKept) {
  Launch(R"(read -r a; echo '{"id":1,"x":[0],"hex":"aa"}'; echo '{"id":2}')");
  EXPECT_EQ(AskTwo().replies.at(0), QuotedJson("{'hex':'aa'}"));
}

TEST_F(ProcessTesteeTest, HugeRepliesEndTheBatch) {
  Launch(
      R"(read -r a; printf '{"id":1,"fields":['; yes 0, | head -900000 | tr -d '\n'; echo '0]}')");
  EXPECT_THAT(AskTwo().trouble, HasSubstr("take over 64 MiB"));
}

TEST_F(ProcessTesteeTest, RepliesAreMatchedToRequestsInAnyOrder) {
  Launch(R"(read -r a; read -r b; printf '%s\n' "$b" "$a" | sed s/op/hex/)");
  EXPECT_EQ(testee_->scope().name, "sh");
  const Testee::Answers answers = AskTwo();
  EXPECT_EQ(answers.trouble, "");
  EXPECT_EQ(Value::ArrayOf(answers.replies), QuotedJson("[{'hex':'a'},{'hex':'b'}]"));
  EXPECT_EQ(testee_->Finish(), "");
}

TEST_F(ProcessTesteeTest, ACrashKeepsTheEarlierRepliesAndTheNextCallStartsItAgain) {
  Launch(R"(read -r a; echo "$a"; echo oops >&2; exit 4)");
  for (int start = 0; start < 2; ++start) {
    const Testee::Answers answers = AskTwo();
    EXPECT_EQ(answers.replies.size(), 1U);
    EXPECT_THAT(answers.trouble, HasSubstr("exited with status 4 before a reply"));
    EXPECT_THAT(answers.trouble, HasSubstr("oops"));
    EXPECT_FALSE(answers.hung);
  }
  EXPECT_EQ(testee_->Finish(), "");
}

TEST_F(ProcessTesteeTest, SilenceIsAHang) {
  Launch("sleep 60", milliseconds(1000));
  const Testee::Answers answers = AskTwo();
  EXPECT_TRUE(answers.hung);
  EXPECT_THAT(answers.trouble, HasSubstr("does it flush each line?"));
}

TEST_F(ProcessTesteeTest, EachBreachOfTheProtocolIsNamed) {
  EXPECT_THAT(TroubleWith("echo debugging"), HasSubstr("only for JSON objects"));
  EXPECT_THAT(TroubleWith("echo '[1]'"), HasSubstr("only for JSON objects"));
  EXPECT_THAT(TroubleWith(R"(echo '{"id":3}')"), HasSubstr("that of no request"));
  EXPECT_THAT(TroubleWith("echo '{}'"), HasSubstr("that of no request"));
  EXPECT_THAT(TroubleWith(R"(echo '{"id":2}'; echo '{"id":2}')"), HasSubstr("twice"));
  EXPECT_THAT(TroubleWith("printf half"), HasSubstr("having sent only"));
}

TEST_F(ProcessTesteeTest, OutputAfterTheLastReplyIsAFault) {
  Launch(R"(read -r a; read -r b; printf '%s\n%s\nbye\n' "$a" "$b")");
  EXPECT_EQ(AskTwo().trouble, "");
  EXPECT_THAT(testee_->Finish(), HasSubstr("bye"));
}

TEST_F(ProcessTesteeTest, ItDoesNotStartWithoutAGreeting) {
  EXPECT_THAT(WhyNotStarted("exit 127"), HasSubstr("exited with status 127 before its greeting"));
  EXPECT_THAT(WhyNotStarted("echo '{}'"), HasSubstr("must be a greeting"));
}

}  // namespace
}  // namespace wiretape
