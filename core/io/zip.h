// Reading the members of a zip file.
#pragma once

#include "core/io/input.h"

namespace wiretape {

// A zip's index is at its end, so one that is piped in or compressed again is held in memory.
constexpr size_t kMaxUnseekableZipBytes = 1024 * kMiB;

bool LooksLikeZip(ByteView start);

class ZipFile {
 public:
  static Result<ZipFile> Open(Input input);

  // The member is inflated as it is read. If it is cut or damaged, it yields what precedes the
  // fault and then reports damage(). It may outlive this object, but lasts only until the next is
  // opened.
  Result<Input> OpenMember(const std::string& name);

  struct Archive;

 private:
  explicit ZipFile(std::shared_ptr<Archive> archive) : archive_(std::move(archive)) {}

  std::shared_ptr<Archive> archive_;
};

}  // namespace wiretape
