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
// pipe, and "-" for standard output, is written directly.
class OutputFile : public ByteSink {
 public:
  // Who may read and write a new file, before the umask applies.
  enum class Access { kOwner, kEveryone };

  // Refuses a path that is the same file as one of `inputs`.
  static Result<std::unique_ptr<OutputFile>> Create(const std::string& path,
                                                    std::span<const std::string> inputs,
                                                    Access access);
  ~OutputFile() override;

  Status Write(ByteView bytes) override;

  // Flushes the file to the disk, and puts it in the place of any file of that name. Call it once.
  Status Commit();

 private:
  OutputFile() = default;
  std::unexpected<Error> Failure() const;

  // Tries names beside the final path until `create` succeeds, or fails for another reason than
  // that the name is taken. Returns whether it succeeded; errno says why not.
  bool TakeTemporaryName(FunctionRef<bool(const char* path)> create);

  std::string name_;
  Descriptor file_;
  std::string final_path_;      // Empty when writing directly.
  std::string temporary_path_;  // Empty unless the file has a temporary name now.
};

// Writes all of the bytes, however many calls that takes.
Status WriteAll(int descriptor, ByteView bytes);

// Writes a whole text file that everyone may read, by way of OutputFile.
Status WriteTextFile(const std::string& path, std::span<const std::string> inputs,
                     std::string_view text);

}  // namespace wiretape
