// Writing files so that a failure never costs the user a good one.
#pragma once

#include <memory>
#include <string>

#include "core/base/bytes.h"
#include "core/io/descriptor.h"

namespace wiretape {

class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual Status Write(ByteView bytes) = 0;
};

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
  enum class Access { kOwner, kEveryone };

  // Refuses a path that is the same file as one of `inputs`.
  static Result<std::unique_ptr<OutputFile>> Create(const std::string& path,
                                                    std::span<const std::string> inputs,
                                                    Access access);
  ~OutputFile() override;

  Status Write(ByteView bytes) override;
  Status Commit();

 private:
  OutputFile() = default;
  std::unexpected<Error> Failure() const;

  std::string name_;
  Descriptor file_;
  std::string final_path_;  // Empty when writing directly.
  std::string temporary_path_;
  bool has_temporary_name_ = false;
};

Status WriteAll(int descriptor, ByteView bytes);

// Writes a whole text file, by way of OutputFile.
Status WriteTextFile(const std::string& path, std::span<const std::string> inputs,
                     std::string_view text);

}  // namespace wiretape
