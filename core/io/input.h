// Buffered reading with look-ahead, from a file, a pipe or memory.
#pragma once

#include <memory>
#include <string>

#include "core/io/byte_source.h"

namespace wiretape {

// A failed read looks like the end of the input; ask status() once you get there.
class Input {
 public:
  // "-" is standard input. Content compressed with gzip or zstd is decompressed. Messages
  // call it by `name`, or else by its path.
  static Result<Input> Open(const std::string& path, std::string name = "");
  static Input FromBytes(std::string name, Buffer bytes);

  Input(std::string name, std::unique_ptr<ByteSource> source);

  // All that is buffered, which is at least `size` bytes unless the input ends first. The view
  // lasts until the next Peek or Seek.
  ByteView Peek(size_t size) {
    if (end_ - begin_ < size) Fill(size);
    return ByteView(buffer_).subspan(begin_, end_ - begin_);
  }

  // Consumes bytes that were peeked at.
  void Skip(size_t size) {
    begin_ += size;
    offset_ += size;
  }

  // Needs a size().
  void Seek(uint64_t offset);

  const std::string& name() const { return name_; }
  uint64_t offset() const { return offset_; }
  std::optional<uint64_t> size() const { return source_->size(); }
  std::optional<double> progress() const;  // From 0 to 1.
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
