// Where an Input's bytes come from: a file, memory, or a decompressor.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace wiretape {

// Implement it to give an Input a new kind of origin. The Input does all buffering.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills the start of `into`, which is not empty, and returns how many bytes it read: 0 only at
  // the end. It should wait for no more than the first byte, since the origin may be a live pipe.
  virtual Result<size_t> Read(std::span<uint8_t> into) = 0;

  // Only a source that knows its size can seek.
  virtual std::optional<uint64_t> size() const { return std::nullopt; }
  virtual void Seek(uint64_t /*offset*/) {}

  // Gives back its file descriptor until it is next used, if it can get it again.
  virtual void Park() {}

  // Why the bytes ended early, or empty.
  virtual std::string damage() const { return {}; }
};

}  // namespace wiretape
