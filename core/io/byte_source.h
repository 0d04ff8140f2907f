// Where an Input's bytes come from: a file, memory, or a decompressor.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/base/bytes.h"

namespace wiretape {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Returns how many bytes it read, and 0 only at the end.
  virtual Result<size_t> Read(std::span<uint8_t> into) = 0;

  // Only a source that knows its size can seek.
  virtual std::optional<uint64_t> size() const { return std::nullopt; }
  virtual void Seek(uint64_t /*offset*/) {}

  // Why the bytes ended early, or empty.
  virtual std::string damage() const { return {}; }
};

}  // namespace wiretape
