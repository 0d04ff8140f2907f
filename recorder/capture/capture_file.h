// Packets from a pcap or pcapng file. libpcap is not used because it refuses a pcapng file whose
// interfaces differ in link type, which Wireshark writes routinely.
#pragma once

#include <memory>
#include <optional>

#include "core/io/input.h"
#include "recorder/network/packet.h"

namespace wiretape {

constexpr size_t kMaxCaptureBlockBytes = 16 * kMiB;

bool LooksLikeCapture(ByteView start);

class CaptureFile {
 public:
  // The input must look like a capture.
  static std::unique_ptr<CaptureFile> Open(Input input);

  virtual ~CaptureFile() = default;

  // Nothing at the end of the file, or where it can be read no further: then ask damage() and
  // input().status(). The packet lasts until the next call.
  virtual std::optional<Packet> Next() = 0;

  // Where and why reading stopped early, or empty.
  std::string damage() const { return damage_.empty() ? input_.damage() : damage_; }
  const Input& input() const { return input_; }

 protected:
  explicit CaptureFile(Input input) : input_(std::move(input)) {}

  // The next `size` bytes, not yet consumed. If they are not there, notes the damage.
  std::optional<ByteView> Need(size_t size);
  std::nullopt_t Stop(std::string_view cause);

  // In the file's byte order.
  template <typename T>
  T Field(ByteView bytes, size_t offset) const {
    return big_endian_ ? LoadBig<T>(&bytes[offset]) : Load<T>(&bytes[offset]);
  }

  Input input_;
  bool big_endian_ = false;

 private:
  std::string damage_;
};

bool LooksLikePcap(ByteView start);
bool LooksLikePcapng(ByteView start);
std::unique_ptr<CaptureFile> OpenPcap(Input input);
std::unique_ptr<CaptureFile> OpenPcapng(Input input);

}  // namespace wiretape
