#include "core/io/output.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "core/io/input.h"

namespace wiretape {
namespace {

namespace fs = std::filesystem;

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

// Each test has an empty folder of its own.
class OutputTest : public testing::Test {
 protected:
  OutputTest() { EXPECT_NE(mkdtemp(folder_.data()), nullptr); }
  ~OutputTest() override { fs::remove_all(folder_); }

  std::string Path(std::string_view name) const { return fmt::format("{}/{}", folder_, name); }

  void Save(std::string_view name, std::string_view text) const {
    const Status written = WriteTextFile(Path(name), {}, text);
    EXPECT_TRUE(written) << written.error().message;
  }

  // The file's text, or why it cannot be read.
  std::string TextOf(std::string_view name) const {
    Result<Input> input = Input::Open(Path(name));
    return input ? std::string(AsText(input->Peek(kKiB))) : input.error().message;
  }

  std::vector<std::string> Names() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

  std::unique_ptr<OutputFile> Start(std::string_view name, std::string_view text) const {
    auto file = OutputFile::Create(Path(name), {}, OutputFile::Access::kEveryone).value();
    EXPECT_TRUE(file->Write(AsBytes(text)));
    return file;
  }

  std::string folder_ = testing::TempDir() + "output-XXXXXX";
};

TEST_F(OutputTest, TheOldFileStaysUntilTheCommit) {
  Save("out", "old");
  const auto file = Start("out", "new");
  EXPECT_EQ(TextOf("out"), "old");
  EXPECT_TRUE(file->Commit());
  EXPECT_EQ(TextOf("out"), "new");
  EXPECT_THAT(Names(), ElementsAre("out"));
}

TEST_F(OutputTest, WithoutACommitNothingIsLeft) {
  Start("out", "new");
  EXPECT_THAT(Names(), ElementsAre());
}

TEST_F(OutputTest, AFailedCommitLeavesNoTemporaryFile) {
  auto file = Start("out", "new");
  fs::create_directory(Path("out"));
  EXPECT_THAT(file->Commit().error().message, HasSubstr("out: cannot write"));
  file.reset();
  EXPECT_THAT(Names(), ElementsAre("out"));
}

TEST_F(OutputTest, ALeftoverTemporaryFileIsNeitherInTheWayNorTouched) {
  const std::string leftover = fmt::format(".wiretape-{}-0.tmp", getpid());
  Save("other", "left");
  fs::rename(Path("other"), Path(leftover));
  Save("out", "new");
  EXPECT_EQ(TextOf("out"), "new");
  EXPECT_EQ(TextOf(leftover), "left");
  EXPECT_THAT(Names(), UnorderedElementsAre("out", leftover));
}

TEST_F(OutputTest, AnOutputThatHoldsATemporaryNameDoesNotBlockAnother) {
  // A commit that cannot rename keeps its temporary name for as long as the output lives.
  const auto stuck = Start("stuck", "one");
  fs::create_directory(Path("stuck"));
  EXPECT_FALSE(stuck->Commit());
  Save("out", "two");
  EXPECT_EQ(TextOf("out"), "two");
}

TEST_F(OutputTest, AnInputIsNeverOverwrittenUnderAnyName) {
  Save("in", "precious");
  fs::create_symlink("in", Path("alias"));
  const std::vector<std::string> inputs = {Path("in")};
  EXPECT_THAT(WriteTextFile(Path("alias"), inputs, "x").error().message,
              HasSubstr("is also an input"));
  EXPECT_EQ(TextOf("in"), "precious");
}

TEST_F(OutputTest, ASymbolicLinkIsWrittenThrough) {
  Save("target", "old");
  fs::create_symlink("target", Path("link"));
  Save("link", "new");
  EXPECT_TRUE(fs::is_symlink(Path("link")));
  EXPECT_EQ(TextOf("target"), "new");
}

TEST_F(OutputTest, ATextFileMayBeForItsOwnerAlone) {
  const mode_t earlier_mask = umask(022);
  Save("shared", "x");
  EXPECT_TRUE(
      OutputFile::Create(Path("private"), {}, OutputFile::Access::kOwner).value()->Commit());
  umask(earlier_mask);
  EXPECT_EQ(static_cast<int>(fs::status(Path("shared")).permissions()), 0644);
  EXPECT_EQ(static_cast<int>(fs::status(Path("private")).permissions()), 0600);
}

TEST_F(OutputTest, AnErrorNamesTheFileAndTheCause) {
  EXPECT_THAT(WriteTextFile(Path("no/out"), {}, "x").error().message,
              HasSubstr("no/out: cannot write: No such file"));
  EXPECT_THAT(TextOf("absent"), HasSubstr("absent: cannot open: No such file"));
  EXPECT_THAT(TextOf("."), HasSubstr("cannot read: Is a directory"));
}

TEST_F(OutputTest, AFileThatWasWrittenHasASizeAndCanSeek) {
  Save("out", "abcd");
  Input input = Input::Open(Path("out")).value();
  EXPECT_EQ(input.size(), 4);
  input.Seek(3);
  EXPECT_EQ(AsText(input.Peek(1)), "d");
}

TEST_F(OutputTest, AParkedInputGoesOnWhereItWasUnlessItWasReplaced) {
  Save("a", "hello");
  Input input = Input::Open(Path("a")).value();
  input.Skip(2);
  input.Park();
  EXPECT_EQ(input.size(), 5);
  EXPECT_EQ(AsText(input.Peek(9)), "llo");
  input.Park();
  Save("a", "other");
  EXPECT_TRUE(input.Peek(1).empty());
  EXPECT_THAT(input.status().error().message, HasSubstr("was replaced"));
}

}  // namespace
}  // namespace wiretape
