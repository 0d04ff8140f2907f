// Buffered reading with look-ahead, from a file, a pipe or memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/byte_source.h"

namespace wiretape {

// A stream of bytes that is read by looking ahead with Peek, and then consuming with Skip. A failed
// read looks like the end of the input; ask status() once you get there.
class Input {
 public:
  // "-" is standard input. Content compressed with gzip or zstd is decompressed. Messages
  // call it by `name`, or else by its path.
  static Result<Input> Open(const std::string& path, std::string name = "");

  // The same for bytes in memory, which are decompressed too.
  static Input FromBytes(std::string name, Buffer bytes);

  // Yields the source's bytes as they are.
  Input(std::string name, std::unique_ptr<ByteSource> source);

  // All that is buffered, which is at least `size` bytes unless the input ends first. The view
  // lasts until the next Peek or Seek.
  ByteView Peek(size_t size) {
    if (end_ - begin_ < size) Fill(size);
    return ByteView(buffer_).subspan(begin_, end_ - begin_);
  }

  // Consumes bytes. There must be no more of them than the last Peek returned.
  void Skip(size_t size) {
    begin_ += size;
    offset_ += size;
  }

  // Only an input that has a size() can seek.
  void Seek(uint64_t offset);

  // For one of many inputs, which is not to be read yet: frees its descriptor and its buffer, if it
  // is a named file. Any read takes them again, and they are then freed at the end.
  void Park();

  const std::string& name() const { return name_; }
  uint64_t offset() const { return offset_; }  // How many bytes have been consumed.
  // Nothing for a pipe, and for compressed content.
  std::optional<uint64_t> size() const { return source_->size(); }
  std::optional<double> progress() const;  // From 0 to 1; nothing without a size().
  const Status& status() const { return status_; }

  // Why compressed content ended early, or empty.
  std::string damage() const { return source_->damage(); }

 private:
  void Fill(size_t size);

  std::string name_;
  std::unique_ptr<ByteSource> source_;
  Buffer buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  uint64_t offset_ = 0;
  bool ended_ = false;
  Status status_;
};

}  // namespace wiretape
