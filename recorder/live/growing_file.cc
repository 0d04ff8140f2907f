#include "recorder/live/growing_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/io/output.h"

namespace wiretape {
namespace {

constexpr mode_t kOwnerOnly = 0600;

}  // namespace

Result<GrowingFile> GrowingFile::Create(const std::string& path) {
  if (Status allowed = RefuseCaptureName(path); !allowed) return Forward(allowed);
  GrowingFile made;
  made.path_ = path;
  if (path == "-") {
    made.file_ = Descriptor(dup(STDOUT_FILENO));
  } else {
    made.file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kOwnerOnly));
  }
  struct stat status{};
  if (!made.file_ || fstat(made.file_.get(), &status) != 0)
    return made.Failure("cannot write: " + SystemError());
  made.is_regular_ = S_ISREG(status.st_mode);
  if (!made.is_regular_) return made;
  if (status.st_size > 0) return made.Failure("exists, and a recording never replaces a file");
  if (fchmod(made.file_.get(), kOwnerOnly) != 0)
    return made.Failure("cannot be made private: " + SystemError());
  return made;
}

Status GrowingFile::Append(ByteView bytes) {
  const Status written = WriteAll(file_.get(), bytes);
  found_disk_full_ = !written && (errno == ENOSPC || errno == EDQUOT);
  if (written) {
    size_ += bytes.size();
    return {};
  }
  // Take back whatever part was written. If that fails too, readers skip the torn block.
  const auto end = static_cast<off_t>(size_);
  if (is_regular_ && ftruncate(file_.get(), end) == 0) lseek(file_.get(), end, SEEK_SET);
  return Failure(written.error().message);
}

Status GrowingFile::Sync() {
  if (is_regular_ && fdatasync(file_.get()) != 0) return Failure("cannot write: " + SystemError());
  return {};
}

std::unexpected<Error> GrowingFile::Failure(std::string_view cause) const {
  return Fail("{}: {}", path_ == "-" ? "standard output" : Printable(path_), cause);
}

}  // namespace wiretape
