#include "recorder/capture/capture_file.h"

#include <string_view>
#include <utility>

#include "core/base/bytes.h"

namespace wiretape {

bool LooksLikeCapture(ByteView start) { return LooksLikePcap(start) || LooksLikePcapng(start); }

std::unique_ptr<CaptureFile> CaptureFile::Open(Input input) {
  return LooksLikePcap(input.Peek(4)) ? OpenPcap(std::move(input)) : OpenPcapng(std::move(input));
}

std::optional<ByteView> CaptureFile::Need(size_t size) {
  if (size > kMaxCaptureBlockBytes) {
    return Stop(fmt::format("a length of {} is over the limit of {} MiB", size,
                            kMaxCaptureBlockBytes / kMiB));
  }
  const ByteView bytes = input_.Peek(size);
  if (bytes.size() >= size) return bytes.first(size);
  return Stop(input_.damage().empty() ? "the capture is cut short" : input_.damage());
}

std::nullopt_t CaptureFile::Stop(std::string_view cause) {
  damage_ = fmt::format("byte {}: {}; any packets from there on are lost", input_.offset(), cause);
  return std::nullopt;
}

}  // namespace wiretape
