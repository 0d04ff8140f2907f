#include "core/io/output.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "core/base/text.h"

namespace wiretape {
namespace {

bool StatPath(const std::string& path, int standard_stream, struct stat& status) {
  return (path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status)) == 0;
}

bool IsSameFile(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool IsAmong(const struct stat& file, std::span<const std::string> inputs) {
  for (const std::string& path : inputs) {
    struct stat input{};
    if (StatPath(path, STDIN_FILENO, input) && IsSameFile(input, file)) return true;
  }
  return false;
}

// The descriptor that the path is another name for, if any. Opening such a path anew, or replacing
// it, would lose what was written to that stream before.
std::optional<int> StreamNamed(const std::string& path, const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open_file{};
    if (fstat(stream, &open_file) == 0 && IsSameFile(open_file, file) && !S_ISCHR(file.st_mode))
      return stream;
  }
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (path.starts_with(folder)) return ParseNumber<int>(path.substr(folder.size()));
  }
  return std::nullopt;
}

}  // namespace

bool IsStandardOutput(const std::string& path) {
  struct stat file{};
  return path == "-" ||
         (stat(path.c_str(), &file) == 0 && StreamNamed(path, file) == STDOUT_FILENO);
}

Status RefuseCaptureName(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (extension != ".pcap" && extension != ".pcapng") return {};
  return Fail(
      "{}: wiretape writes no packet captures; choose another name, such as .wtape for a trace",
      Printable(path));
}

Result<std::unique_ptr<OutputFile>> OutputFile::Create(const std::string& path,
                                                       std::span<const std::string> inputs,
                                                       Access access) {
  std::unique_ptr<OutputFile> output(new OutputFile);
  output->name_ = path == "-" ? "standard output" : Printable(path);

  struct stat existing{};
  const bool exists = StatPath(path, STDOUT_FILENO, existing);
  if (exists && S_ISREG(existing.st_mode) && IsAmong(existing, inputs)) {
    return Fail("{}: is also an input; choose another output", output->name_);
  }
  if (Status allowed = RefuseCaptureName(path); !allowed) return Forward(allowed);
  std::optional<int> stream = exists ? StreamNamed(path, existing) : std::nullopt;
  if (path == "-") stream = STDOUT_FILENO;
  if (stream) {
    output->is_standard_output_ = stream == STDOUT_FILENO;
    output->file_ = Descriptor(dup(*stream));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    output->file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    // Resolved, so that a symbolic link is written through and not replaced.
    std::error_code error;
    const auto target =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error) return Fail("{}: cannot write: {}", output->name_, error.message());
    output->final_path_ = target;

    // A file without a name vanishes even if the process is killed. Not every file system has them.
    const mode_t mode = access == Access::kOwner ? 0600 : 0666;
    output->file_ =
        Descriptor(open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    if (!output->file_) {
      output->TakeTemporaryName([&](const char* temporary) {
        output->file_ = Descriptor(open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
        return static_cast<bool>(output->file_);
      });
    }
  }
  if (!output->file_) return output->Failure();
  return output;
}

bool OutputFile::TakeTemporaryName(FunctionRef<bool(const char* path)> create) {
  // A name may be held by another output of this process, or left by a killed one of the same pid.
  const std::filesystem::path folder = std::filesystem::path(final_path_).parent_path();
  for (uint64_t attempt = 0;; ++attempt) {
    std::string path = folder / fmt::format(".wiretape-{}-{}.tmp", getpid(), attempt);
    if (create(path.c_str())) {
      temporary_path_ = std::move(path);
      return true;
    }
    if (errno != EEXIST) return false;
  }
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

Status OutputFile::Write(ByteView bytes) {
  if (Status written = WriteAll(file_.get(), bytes); !written) return Forward(written, name_);
  return {};
}

Status OutputFile::Commit() {
  if (final_path_.empty()) return {};
  if (fsync(file_.get()) != 0) return Failure();
  if (temporary_path_.empty()) {
    // Only rename can replace a file in one step, and it needs a name to start from.
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    const bool linked = TakeTemporaryName([&](const char* temporary) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0;
    });
    if (!linked) return Failure();
  }
  if (rename(temporary_path_.c_str(), final_path_.c_str()) != 0) return Failure();
  temporary_path_.clear();
  return {};
}

std::unexpected<Error> OutputFile::Failure() const {
  return Fail("{}: cannot write: {}", name_, SystemError());
}

Status WriteAll(int descriptor, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = Patiently(
        descriptor, POLLOUT, [&] { return write(descriptor, bytes.data(), bytes.size()); });
    if (written < 0) return Fail("cannot write: {}", SystemError());
    bytes = bytes.subspan(written);
  }
  return {};
}

Status WriteTextFile(const std::string& path, std::span<const std::string> inputs,
                     std::string_view text) {
  auto file = OutputFile::Create(path, inputs, OutputFile::Access::kEveryone);
  if (!file) return Forward(file);
  if (Status written = (*file)->Write(AsBytes(text)); !written) return written;
  return (*file)->Commit();
}

}  // namespace wiretape
