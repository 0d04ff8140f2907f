// AES-256-CTR over each direction's batches, each of which ends in a checksum.

#include <openssl/sha.h>

#include "recorder/bedrock/batch.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/keys/cipher.h"

namespace wiretape::bedrock {
namespace {

constexpr size_t kChecksumSize = 8;

class Direction {
 public:
  explicit Direction(ByteView key)
      : key_(key), cipher_(Cipher::Mode::kAes256Ctr, key, FirstCounter(key)) {}

  // Nothing if the checksum fails.
  std::optional<Buffer> Open(ByteView batch) {
    if (batch.size() <= 1 + kChecksumSize) return std::nullopt;
    Buffer plain = cipher_.Decrypt(batch.subspan(1));
    const size_t size = plain.size() - kChecksumSize;
    Buffer summed(sizeof count_);
    Store(summed.data(), count_++);
    Append(summed, ByteView(plain).first(size));
    Append(summed, key_);
    std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
    SHA256(summed.data(), summed.size(), digest.data());
    if (!Equal(ByteView(digest).first(kChecksumSize), ByteView(plain).last(kChecksumSize)))
      return std::nullopt;
    plain.resize(size);
    return plain;
  }

 private:
  static Buffer FirstCounter(ByteView key) {
    Buffer counter = ToBuffer(key.first(12));
    Append(counter, std::array<uint8_t, 4>{0, 0, 0, 2});
    return counter;
  }

  ByteView key_;
  Cipher cipher_;
  uint64_t count_ = 0;
};

class BedrockDecryptor : public Decryptor {
 public:
  explicit BedrockDecryptor(std::span<const Buffer> keys) : keys_(keys) {}

  void Receive(const Record& record, Emit emit) override {
    const bool encrypted = record.kind == RecordKind::kEncrypted;
    const std::optional<Buffer> plain =
        encrypted && !stopped_[record.sender] ? Open(record) : std::nullopt;
    if (!plain) return emit(record);
    const auto packets = UnpackBatch(*plain, true);
    if (!packets) {
      emit(record.With(RecordKind::kInvalid,
                       AsBytes("a batch cannot be unpacked: " + packets.error().message)));
      return emit(record.With(RecordKind::kRaw, *plain));
    }
    for (const ByteView packet : *packets) emit(record.With(RecordKind::kMessage, packet));
  }

  std::string Finish(const Record& /*last*/, Emit /*emit*/) override {
    if (!stopped_[0] && !stopped_[1]) return "";
    return fits_ ? "a batch is missing, so those after it cannot be decrypted; supply a capture "
                   "without gaps"
                 : "no key fits; supply this session's 32-byte key, and a capture that has its "
                   "handshake";
  }

 private:
  std::optional<Buffer> Open(const Record& record) {
    std::optional<Direction>& direction = directions_[record.sender];
    std::optional<Buffer> plain = direction ? direction->Open(record.payload) : std::nullopt;
    for (size_t i = 0; !direction && i < keys_.size(); ++i) {
      if (keys_[i].size() != kKeySize) continue;
      plain = direction.emplace(keys_[i]).Open(record.payload);
      if (!plain) direction.reset();
    }
    fits_ = fits_ || plain;
    stopped_[record.sender] = !plain;
    return plain;
  }

  std::span<const Buffer> keys_;
  std::array<std::optional<Direction>, 2> directions_;
  std::array<bool, 2> stopped_{};
  bool fits_ = false;
};

}  // namespace

std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys) {
  return std::make_unique<BedrockDecryptor>(keys);
}

}  // namespace wiretape::bedrock
