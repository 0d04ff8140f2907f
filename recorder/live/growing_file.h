// A file that others may read while it is written.
#pragma once

#include "core/base/bytes.h"
#include "core/io/descriptor.h"

namespace wiretape {

class GrowingFile {
 public:
  // Readable by its owner only. Refuses a file that has content: it may be the last incident.
  // "-" is standard output.
  static Result<GrowingFile> Create(const std::string& path);

  // A regular file takes all of the bytes or none.
  Status Append(ByteView bytes);
  Status Sync();

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }

 private:
  GrowingFile() = default;
  std::unexpected<Error> Failure(std::string_view cause) const;

  std::string path_;
  Descriptor file_;
  bool is_regular_ = false;
  uint64_t size_ = 0;
};

}  // namespace wiretape
