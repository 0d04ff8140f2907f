// Packets from a pcap or pcapng file. libpcap is not used because it refuses a pcapng file whose
// interfaces differ in link type, which Wireshark writes routinely.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/io/input.h"
#include "recorder/network/packet.h"

namespace wiretape {

// A packet or block that claims more is taken for damage.
constexpr size_t kMaxCaptureBlockBytes = 16 * kMiB;

// Judges the first 4 bytes of a file.
bool LooksLikeCapture(ByteView start);

// Yields the packets of one file in the order in which they are stored. Neither format has a mark
// by which to find the next packet, so reading ends at the first damage.
class CaptureFile {
 public:
  // The input must look like a capture.
  static std::unique_ptr<CaptureFile> Open(Input input);

  virtual ~CaptureFile() = default;

  // Returns nothing at the end of the file, or where it can be read no further: then ask damage()
  // and input().status(). The packet lasts until the next call.
  virtual std::optional<Packet> Next() = 0;

  // How many packets the file has stated to be dropped, before the last that Next returned or
  // before its end, since this was last called.
  uint64_t TakeDrops() { return std::exchange(drops_, 0); }

  // Where and why reading stopped early, or empty.
  std::string damage() const { return damage_.empty() ? input_.damage() : damage_; }
  const Input& input() const { return input_; }

  // See Input::Park. It ends the life of the last packet.
  void Park() { input_.Park(); }

 protected:
  explicit CaptureFile(Input input) : input_(std::move(input)) {}

  // The next `size` bytes, not yet consumed. If they are not there, notes the damage.
  std::optional<ByteView> Need(size_t size);

  // Notes damage at the present offset.
  std::nullopt_t Stop(std::string_view cause);

  // Loads a number in the file's byte order. The caller has checked that it is there.
  template <typename T>
  T Field(ByteView bytes, size_t offset) const {
    return big_endian_ ? LoadBig<T>(&bytes[offset]) : Load<T>(&bytes[offset]);
  }

  Input input_;
  bool big_endian_ = false;
  uint64_t drops_ = 0;

 private:
  std::string damage_;
};

// The two formats behind LooksLikeCapture and CaptureFile::Open.
bool LooksLikePcap(ByteView start);
bool LooksLikePcapng(ByteView start);
std::unique_ptr<CaptureFile> OpenPcap(Input input);
std::unique_ptr<CaptureFile> OpenPcapng(Input input);

}  // namespace wiretape
