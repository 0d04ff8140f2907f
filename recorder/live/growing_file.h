// A file that others may read while it is written.
#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/descriptor.h"

namespace wiretape {

// Unlike OutputFile, it has its name from the start, so what was written survives a crash. Each
// error names the file.
class GrowingFile {
 public:
  // Makes the file readable by its owner only. Refuses a file that has content, since that may be
  // the recording of the last incident. "-" is standard output.
  static Result<GrowingFile> Create(const std::string& path);

  // A regular file takes all of the bytes or none.
  Status Append(ByteView bytes);

  // Waits until a regular file's bytes are on the disk.
  Status Sync();

  // Whether the last Append failed for lack of space.
  bool found_disk_full() const { return found_disk_full_; }

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }

 private:
  GrowingFile() = default;
  std::unexpected<Error> Failure(std::string_view cause) const;

  std::string path_;
  Descriptor file_;
  bool is_regular_ = false;
  bool found_disk_full_ = false;
  uint64_t size_ = 0;
};

}  // namespace wiretape
