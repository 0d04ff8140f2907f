// Reading the members of a zip file.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/input.h"

namespace wiretape {

// A zip's index is at its end, so one that is piped in or compressed again is held in memory.
constexpr size_t kMaxUnseekableZipBytes = 1024 * kMiB;

// Whether the first bytes of a file are the header of a zip's first member.
bool LooksLikeZip(ByteView start);

// A zip whose members are read one at a time, by name.
class ZipFile {
 public:
  // Fails if the index at the end is missing, as it is in a zip that was cut short.
  static Result<ZipFile> Open(Input input);

  // Fails if the member is missing, encrypted, or neither stored nor deflated. It is inflated as it
  // is read. If it is cut or damaged, it yields what precedes the fault and then reports damage().
  // The input may outlive this object, but must not be read once another member is opened.
  Result<Input> OpenMember(const std::string& name);

  // What the zip and its open member share. Only zip.cc defines it.
  struct Archive;

 private:
  explicit ZipFile(std::shared_ptr<Archive> archive) : archive_(std::move(archive)) {}

  std::shared_ptr<Archive> archive_;
};

}  // namespace wiretape
