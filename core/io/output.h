// Writing files so that a failure never costs the user a good one.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/io/descriptor.h"

namespace wiretape {

// Where a writer's bytes go.
class ByteSink {
 public:
  virtual ~ByteSink() = default;
  // Takes all of the bytes, or fails. After a failure, some of them may have been written.
  virtual Status Write(ByteView bytes) = 0;
};

// Collects what is written, and never fails.
class MemorySink : public ByteSink {
 public:
  Status Write(ByteView more) override {
    Append(bytes, more);
    return {};
  }

  Buffer bytes;
};

// A file that takes its name only on Commit(), and leaves nothing behind without it. A device or a
// pipe is written directly, and so is a stream that the program was started with: "-" for standard
// output, /dev/fd/N, or any name of the file that standard output or error goes to.
class OutputFile : public ByteSink {
 public:
  // Who may read and write a new file, before the umask applies.
  enum class Access { kOwner, kEveryone };

  // Refuses a path that is the same file as one of `inputs`, or that RefuseCaptureName does.
  static Result<std::unique_ptr<OutputFile>> Create(const std::string& path,
                                                    std::span<const std::string> inputs,
                                                    Access access);
  ~OutputFile() override;

  Status Write(ByteView bytes) override;

  // Flushes the file to the disk, and puts it in the place of any file of that name. Call it once.
  Status Commit();

  bool is_standard_output() const { return is_standard_output_; }

 private:
  OutputFile() = default;
  std::unexpected<Error> Failure() const;

  // Tries names beside the final path until `create` succeeds, or fails for another reason than
  // that the name is taken. Returns whether it succeeded; errno says why not.
  bool TakeTemporaryName(FunctionRef<bool(const char* path)> create);

  std::string name_;
  Descriptor file_;
  bool is_standard_output_ = false;
  std::string final_path_;      // Empty when writing directly.
  std::string temporary_path_;  // Empty unless the file has a temporary name now.
};

// Whether the path is "-", or another name for what standard output goes to.
bool IsStandardOutput(const std::string& path);

// Fails for a name like that of a packet capture. Nothing writes one, so the file would mislead,
// and it is most likely an input named in the wrong place.
Status RefuseCaptureName(const std::string& path);

// Writes all of the bytes, however many calls that takes.
Status WriteAll(int descriptor, ByteView bytes);

// Writes a whole text file that everyone may read, by way of OutputFile.
Status WriteTextFile(const std::string& path, std::span<const std::string> inputs,
                     std::string_view text);

}  // namespace wiretape
