// A protocol that has only a codec is enough for every command.

#include "cli/commands/commands.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "cli/commands/certify.h"
#include "core/base/text.h"
#include "core/io/descriptor.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/value/json.h"
#include "protocols/built_in.h"
#include "replayer/testee/testee.h"

namespace wiretape::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kSession = R"(
{"protocol":"toy","version":1,"from":"client:c","to":"server:s","message":"Login","fields":{"user":"Alexandra","password":"hunter2"}}
{"protocol":"toy","version":1,"from":"server:s","to":"client:c","message":"Spawn","fields":{"id":7,"name":"ant"}}
{"protocol":"toy","version":1,"from":"server:s","to":"client:c","message":"Spawn","fields":{"id":8,"name":"bee"}}
{"protocol":"toy","version":1,"from":"server:s","to":"client:c","message":"Move","fields":{"id":7,"x":-3}}
{"protocol":"toy","version":1,"from":"server:s","to":"client:c","message":"Remove","fields":{"id":8}}
)";

// A Move of entity 7 that ends after one byte of its x.
constexpr std::string_view kCutMove =
    R"({"protocol":"toy","version":1,"from":"server:s","to":"client:c","hex":"030700000001"})";

class ToyCommandsTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(protocols_.Add({.codec = toy::GetCodec()}));
    const std::filesystem::path folder =
        testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name();
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    std::filesystem::current_path(folder);
    std::ofstream("good.jsonl") << kSession;
    std::ofstream("bad.jsonl") << kSession << kCutMove << "\n";
  }

  void TearDown() override { std::filesystem::current_path(start_); }

  // Runs a command line as the program would, and returns its standard output.
  std::string Wiretape(std::string_view line, Exit expected = Exit::kDone) {
    return RunAmong(AllCommands(protocols_), line, expected);
  }

  static std::string RunAmong(const std::vector<std::unique_ptr<Command>>& commands,
                              std::string_view line, Exit expected) {
    std::vector<std::string> words = {"wiretape"};
    for (const std::string_view word : Split(line, ' ')) words.emplace_back(word);
    std::vector<char*> argv;
    argv.reserve(words.size());
    for (std::string& word : words) argv.push_back(word.data());

    testing::internal::CaptureStdout();
    const Exit exit = RunCommandLine(static_cast<int>(argv.size()), argv.data(), commands);
    std::string output = testing::internal::GetCapturedStdout();
    EXPECT_EQ(exit, expected) << line << "\n" << output;
    return output;
  }

  Value Json(std::string_view line, Exit expected = Exit::kDone) {
    return ParseJson(Wiretape(fmt::format("{} --json", line), expected)).value_or(Value());
  }

  // The names of the messages in a file.
  std::vector<std::string> MessagesIn(std::string_view path) {
    const std::string lines = Wiretape(fmt::format("dump --json {}", path));
    std::vector<std::string> names;
    for (const std::string_view line : Split(Trim(lines), '\n')) {
      names.push_back(ParseJson(line).value_or(Value())["message"].text());
    }
    return names;
  }

  static void ReadStandardInputFrom(const char* path) {
    const Descriptor file(open(path, O_RDONLY));
    ASSERT_EQ(dup2(file.get(), STDIN_FILENO), STDIN_FILENO);
  }

  const std::filesystem::path start_ = std::filesystem::current_path();
  ProtocolList protocols_ = BuiltInProtocols();
};

TEST_F(ToyCommandsTest, EveryCommandHasATestHere) {
  std::set<std::string> tested;
  const testing::TestSuite& suite = *testing::UnitTest::GetInstance()->current_test_suite();
  for (int i = 0; i < suite.total_test_count(); ++i) tested.insert(suite.GetTestInfo(i)->name());
  for (const std::unique_ptr<Command>& command : AllCommands(protocols_)) {
    Flags flags;
    std::string name(command->Declare(flags).name);
    if (name == "simulate") continue;  // It takes no protocol, and writes a Nebula mesh.
    name[0] = static_cast<char>(std::toupper(name[0]));
    EXPECT_THAT(tested, testing::Contains(testing::StartsWith(name)));
  }
}

TEST_F(ToyCommandsTest, CompatFindsThatAVersionReadsItself) {
  EXPECT_THAT(Wiretape("compat toy:1 toy:1"),
              AllOf(HasSubstr("Spawn"), HasSubstr("compatible: 0 breaks")));
}

TEST_F(ToyCommandsTest, ImportBlanksThePassword) {
  Wiretape("import good.jsonl -o out.wtape");
  EXPECT_THAT(Wiretape("dump out.wtape"), AllOf(HasSubstr("Alexandra"), HasSubstr("*******")));
}

TEST_F(ToyCommandsTest, RecordTakesLinesFromAHook) {
  ReadStandardInputFrom("good.jsonl");
  EXPECT_EQ(Json("record --stdin -o out.wtape")["messages"], Value(5));
  EXPECT_THAT(Wiretape("dump out.wtape"), AllOf(HasSubstr("bee"), Not(HasSubstr("hunter2"))));
}

TEST_F(ToyCommandsTest, RecordSaysThatItCannotFindTheMessagesInPackets) {
  testing::internal::CaptureStderr();
  Wiretape("record --protocol toy --listen 0 --upstream 9 -o out.wtape", Exit::kUnable);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("record it with --stdin"));
}

TEST_F(ToyCommandsTest, InfoCountsMessagesAndSeesThePassword) {
  const Value info = Json("info good.jsonl");
  EXPECT_EQ(info["message_types"]["Spawn"]["count"], Value(2));
  EXPECT_EQ(info["may_hold_secrets"], Value(true));
}

TEST_F(ToyCommandsTest, DumpSelectsByEntityAndByMessage) {
  EXPECT_THAT(MessagesIn("good.jsonl --entity 8"), ElementsAre("Spawn", "Remove"));
  EXPECT_THAT(Wiretape("dump good.jsonl --message move"), HasSubstr("Move ant 7, x=-3"));
}

TEST_F(ToyCommandsTest, ReplayFollowsTheMarks) {
  EXPECT_EQ(Json("replay good.jsonl")["nodes"]["client:c"]["entities"],
            QuotedJson("[{'id':'7','kind':'ant'}]"));
  EXPECT_THAT(Wiretape("replay good.jsonl --entity 8"),
              HasSubstr("Remove of bee 8: applied (removed)"));
}

TEST_F(ToyCommandsTest, DiffFindsAnExtraMessage) {
  EXPECT_EQ(Json("diff good.jsonl good.jsonl")["verdict"], Value("same"));
  EXPECT_THAT(Wiretape("diff good.jsonl bad.jsonl", Exit::kFailed),
              HasSubstr("extra message: Move"));
}

TEST_F(ToyCommandsTest, ProbeRefusesAProtocolThatItCannotSpeak) {
  testing::internal::CaptureStderr();
  Wiretape("probe 1 --protocol toy", Exit::kUnable);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("cannot speak toy"));
}

TEST_F(ToyCommandsTest, CheckPassesGoodTrafficAndFailsBad) {
  EXPECT_EQ(Json("check good.jsonl")["verdict"].text(), "pass");
  const Value result = Json("check bad.jsonl --junit out.xml", Exit::kFailed);
  ASSERT_EQ(result["findings"].size(), 1);
  EXPECT_EQ(result["findings"].items()[0]["rule"].text(), "wire/malformed");
  EXPECT_EQ(result["findings"].items()[0]["entity"].text(), "7");
}

TEST_F(ToyCommandsTest, ReportHasATimelineForEachEntity) {
  EXPECT_THAT(Wiretape("report bad.jsonl -o -"),
              AllOf(HasSubstr(R"("verdict":"fail")"), HasSubstr(R"(["ant 7"])"),
                    HasSubstr(R"(["bee 8"])"), Not(HasSubstr("hunter2"))));
}

TEST_F(ToyCommandsTest, CertifyGeneratesCasesFromTheLayouts) {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(
      CertifyLinkedCommand(protocols_, [] { return BuiltInImplementation(toy::Protocols()); }));
  const Value certificate =
      ParseJson(RunAmong(commands, "certify --json", Exit::kDone)).value_or(Value());
  EXPECT_EQ(certificate["verdict"].text(),
            "certified for toy 1: round trip, decode, encode of all messages");
  EXPECT_GT(certificate["counts"]["passed"].integer(), 100);
}

TEST_F(ToyCommandsTest, CertifyFailsAnImplementationThatOnlyEchoes) {
  class Echo : public Implementation {
    Scope scope() const override { return {"echo", {{"toy", {1}, {Operation::kRoundTrip}}}}; }
    Result<Buffer> RoundTrip(const Dialect& /*dialect*/, ByteView message) override {
      return ToBuffer(message);
    }
  };
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(CertifyLinkedCommand(protocols_, [] { return std::make_unique<Echo>(); }));
  EXPECT_THAT(RunAmong(commands, "certify", Exit::kFailed),
              HasSubstr("it accepted malformed input"));
}

TEST_F(ToyCommandsTest, TesteeServesTheCodec) {
  std::ofstream("requests")
      << R"({"id":1,"op":"decode","protocol":"toy","version":1,"hex":"0409000000"})";
  ReadStandardInputFrom("requests");
  EXPECT_THAT(Wiretape("testee --protocol toy"),
              HasSubstr(R"({"message":"Remove","fields":{"id":9},"id":1})"));
}

TEST_F(ToyCommandsTest, MergeWritesWhatTwoCapturesShareOnce) {
  Wiretape("import good.jsonl --captured-at server:s -o server.wtape");
  Wiretape("import good.jsonl --captured-at client:c -o client.wtape");
  EXPECT_EQ(Json("merge server.wtape client.wtape -o out.wtape")["copies_dropped"], Value(5));
}

TEST_F(ToyCommandsTest, SliceCarriesTheLoginAndTheSpawn) {
  Wiretape("slice good.jsonl --records 3 -o out.wtape");
  EXPECT_THAT(MessagesIn("out.wtape"), ElementsAre("Login", "Spawn", "Move"));
}

TEST_F(ToyCommandsTest, MinimizeLeavesTheMalformedMessage) {
  Wiretape("minimize bad.jsonl --rule wire/malformed -o out.wtape");
  EXPECT_THAT(MessagesIn("out.wtape"), ElementsAre("Move"));
}

TEST_F(ToyCommandsTest, RedactReplacesTheNamesAndKeepsTheFinding) {
  EXPECT_EQ(Json("redact bad.jsonl -o out.wtape")["same_findings"], Value(true));
  EXPECT_THAT(Wiretape("dump out.wtape"),
              AllOf(HasSubstr("anon____1"), Not(HasSubstr("Alexandra"))));
}

TEST_F(ToyCommandsTest, RecoverRewritesATraceWithRubbishAtItsEnd) {
  Wiretape("import good.jsonl -o crashed.wtape");
  std::ofstream("crashed.wtape", std::ios::app) << "what a crash left";
  EXPECT_EQ(Json("recover crashed.wtape -o out.wtape")["damage"].size(), 1);
  EXPECT_EQ(MessagesIn("out.wtape").size(), 5);
}

TEST_F(ToyCommandsTest, RulesListsTheSharedOnesForIt) {
  EXPECT_THAT(Wiretape("rules"),
              AllOf(HasSubstr("wire/malformed (error; nebula, bedrock, java, beta, toy)"),
                    HasSubstr("epoch/split-brain (error; nebula)")));
}

TEST_F(ToyCommandsTest, MessagesListsItsLayouts) {
  EXPECT_THAT(Wiretape("messages --protocol toy Move"), HasSubstr("toy 1 Move (id 3)"));
}

}  // namespace
}  // namespace wiretape::cli
