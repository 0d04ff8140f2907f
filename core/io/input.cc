#include "core/io/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "core/base/text.h"
#include "core/io/decompress.h"
#include "core/io/descriptor.h"

namespace wiretape {
namespace {

constexpr size_t kFirstBufferSize = 4 * kKiB;
constexpr size_t kReadSize = 256 * kKiB;

class FileSource : public ByteSource {
 public:
  // `path` is empty if the file cannot be opened again.
  FileSource(Descriptor file, std::string path) : file_(std::move(file)), path_(std::move(path)) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    if (Status opened = Unpark(); !opened) return Forward(opened);
    const ssize_t size =
        Patiently(file_.get(), POLLIN, [&] { return read(file_.get(), into.data(), into.size()); });
    if (size < 0) return Fail("cannot read: {}", SystemError());
    if (size == 0 && parked_) Park();
    return size;
  }

  std::optional<uint64_t> size() const override {
    struct stat status{};
    if (!file_ && parked_) return parked_->st_size;
    if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
  }

  void Seek(uint64_t offset) override {
    parked_offset_ = static_cast<off_t>(offset);
    if (file_) lseek(file_.get(), parked_offset_, SEEK_SET);
  }

  void Park() override {
    struct stat status{};
    if (path_.empty() || !file_ || fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode))
      return;
    parked_ = status;
    parked_offset_ = lseek(file_.get(), 0, SEEK_CUR);
    file_ = Descriptor();
  }

 private:
  Status Unpark() {
    if (file_ || !parked_) return {};
    Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!file || fstat(file.get(), &status) != 0) return Fail("cannot open: {}", SystemError());
    if (status.st_dev != parked_->st_dev || status.st_ino != parked_->st_ino)
      return Fail("was replaced while the files before it were read");
    file_ = std::move(file);
    lseek(file_.get(), parked_offset_, SEEK_SET);
    return {};
  }

  Descriptor file_;
  std::string path_;
  std::optional<struct stat> parked_;  // What the file was when it was last parked, if ever.
  off_t parked_offset_ = 0;
};

class MemorySource : public ByteSource {
 public:
  explicit MemorySource(Buffer bytes) : bytes_(std::move(bytes)) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    const ByteView rest = ByteView(bytes_).subspan(offset_);
    const size_t size = std::min(into.size(), rest.size());
    std::copy_n(rest.begin(), size, into.begin());
    offset_ += size;
    return size;
  }

  std::optional<uint64_t> size() const override { return bytes_.size(); }
  void Seek(uint64_t offset) override { offset_ = std::min<uint64_t>(offset, bytes_.size()); }

 private:
  Buffer bytes_;
  size_t offset_ = 0;
};

}  // namespace

Result<Input> Input::Open(const std::string& path, std::string name) {
  if (name.empty()) name = path == "-" ? "standard input" : Printable(path);
  Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return Fail("{}: cannot open: {}", name, SystemError());
  Input input(name, std::make_unique<FileSource>(std::move(file), path == "-" ? "" : path));
  input.Peek(1);
  if (!input.status()) return Forward(input.status());
  return Decompressed(std::move(input));
}

Input Input::FromBytes(std::string name, Buffer bytes) {
  return Decompressed({std::move(name), std::make_unique<MemorySource>(std::move(bytes))});
}

Input::Input(std::string name, std::unique_ptr<ByteSource> source)
    : name_(std::move(name)), source_(std::move(source)) {}

void Input::Seek(uint64_t offset) {
  source_->Seek(offset);
  offset_ = offset;
  begin_ = 0;
  end_ = 0;
  ended_ = false;
}

void Input::Park() {
  if (size() && status_) {
    Seek(offset_);
    buffer_ = Buffer();
  }
  source_->Park();
}

std::optional<double> Input::progress() const {
  const uint64_t total = size().value_or(0);
  if (total == 0) return std::nullopt;
  return static_cast<double>(offset_) / static_cast<double>(total);
}

void Input::Fill(size_t size) {
  if (ended_) return;
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  while (end_ < size && !ended_) {
    // Grows with what arrives, so a false length in the input cannot make it allocate.
    if (end_ == buffer_.size()) buffer_.resize(std::max(kFirstBufferSize, 2 * end_));
    const size_t room = std::min(buffer_.size() - end_, std::max(kReadSize, size - end_));
    const Result<size_t> got = source_->Read(std::span(buffer_).subspan(end_, room));
    if (!got) status_ = Forward(got, name_);
    ended_ = got.value_or(0) == 0;
    end_ += got.value_or(0);
  }
  // A source that filled the buffer has more to give, so the next read may be larger.
  if (end_ == buffer_.size() && end_ < kReadSize) buffer_.resize(2 * end_);
}

}  // namespace wiretape
