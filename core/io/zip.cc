#include "core/io/zip.h"

#include <minizip/unzip.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace wiretape {

struct ZipFile::Archive {
  explicit Archive(Input opened) : input(std::move(opened)) {}
  Archive(const Archive&) = delete;
  ~Archive() { unzClose(handle); }

  Input input;
  unzFile handle = nullptr;
};

namespace {

Input& InputOf(voidpf stream) { return *static_cast<Input*>(stream); }

uLong ReadForMinizip(voidpf /*opaque*/, voidpf stream, void* into, uLong size) {
  const ByteView bytes = InputOf(stream).Peek(size);
  const size_t taken = std::min<size_t>(size, bytes.size());
  std::copy_n(bytes.begin(), taken, static_cast<uint8_t*>(into));
  InputOf(stream).Skip(taken);
  return taken;
}

long SeekForMinizip(voidpf /*opaque*/, voidpf stream, ZPOS64_T offset, int origin) {
  Input& input = InputOf(stream);
  const uint64_t size = input.size().value_or(0);
  if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += input.offset();
  if (origin == ZLIB_FILEFUNC_SEEK_END) offset += size;
  if (offset > size) return -1;
  if (offset != input.offset()) input.Seek(offset);
  return 0;
}

// Lets minizip read from an Input in place of a file.
zlib_filefunc64_def FunctionsFor(Input& input) {
  return {
      .zopen64_file = [](voidpf opaque, const void* /*path*/, int /*mode*/) { return opaque; },
      .zread_file = ReadForMinizip,
      .ztell64_file = [](voidpf, voidpf stream) -> ZPOS64_T { return InputOf(stream).offset(); },
      .zseek64_file = SeekForMinizip,
      .zclose_file = [](voidpf, voidpf) { return 0; },
      .zerror_file = [](voidpf, voidpf stream) { return InputOf(stream).status() ? 0 : 1; },
      .opaque = &input};
}

Result<Input> MadeSeekable(Input input) {
  if (input.size()) return input;
  const ByteView all = input.Peek(kMaxUnseekableZipBytes + 1);
  if (!input.status()) return Forward(input.status());
  if (all.size() > kMaxUnseekableZipBytes)
    return Fail("{}: a zip of over 1 GiB must be a file, neither piped nor compressed",
                input.name());
  return Input::FromBytes(input.name(), ToBuffer(all));
}

class MemberSource : public ByteSource {
 public:
  explicit MemberSource(std::shared_ptr<ZipFile::Archive> archive) : archive_(std::move(archive)) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    if (has_ended_) return 0;
    const int size = unzReadCurrentFile(archive_->handle, into.data(), std::min(into.size(), kMiB));
    if (size > 0) return size;
    if (!archive_->input.status()) return Forward(archive_->input.status());
    has_ended_ = true;
    if (size < 0 || unzeof(archive_->handle) != 1) damage_ = "its compressed data is damaged";
    const int closed = unzCloseCurrentFile(archive_->handle);
    if (closed == UNZ_CRCERROR) damage_ = "its checksum is wrong";
    return 0;
  }

  std::string damage() const override { return damage_; }

 private:
  std::shared_ptr<ZipFile::Archive> archive_;
  bool has_ended_ = false;
  std::string damage_;
};

}  // namespace

bool LooksLikeZip(ByteView start) { return AsText(start).starts_with("PK\x03\x04"); }

Result<ZipFile> ZipFile::Open(Input input) {
  Result<Input> seekable = MadeSeekable(std::move(input));
  if (!seekable) return Forward(seekable);
  auto archive = std::make_shared<Archive>(std::move(*seekable));
  zlib_filefunc64_def functions = FunctionsFor(archive->input);
  archive->handle = unzOpen2_64("", &functions);
  if (archive->handle == nullptr) {
    return Fail(
        "{}: starts as a zip does, but lacks the index at the end; it may have been cut short",
        archive->input.name());
  }
  return ZipFile(std::move(archive));
}

Result<Input> ZipFile::OpenMember(const std::string& name) {
  constexpr int kCaseSensitive = 1;
  constexpr uLong kEncryptedFlag = 1;
  const std::string& zip_name = archive_->input.name();
  unzCloseCurrentFile(archive_->handle);
  if (unzLocateFile(archive_->handle, name.c_str(), kCaseSensitive) != UNZ_OK)
    return Fail("{}: the zip has no {}", zip_name, name);
  unz_file_info64 info{};
  unzGetCurrentFileInfo64(archive_->handle, &info, nullptr, 0, nullptr, 0, nullptr, 0);
  if ((info.flag & kEncryptedFlag) != 0) return Fail("{}: {} is encrypted", zip_name, name);
  const bool has_known_method =
      info.compression_method == 0 || info.compression_method == Z_DEFLATED;
  if (!has_known_method || unzOpenCurrentFile(archive_->handle) != UNZ_OK)
    return Fail("{}: {} is damaged, or neither stored nor deflated", zip_name, name);
  return Input(fmt::format("{}: {}", zip_name, name), std::make_unique<MemberSource>(archive_));
}

}  // namespace wiretape
