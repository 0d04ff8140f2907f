// AES-256-CTR over each direction's batches, each of which ends in a checksum.

#include <openssl/sha.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/bedrock/batch.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/keys/cipher.h"

namespace wiretape::bedrock {
namespace {

constexpr size_t kChecksumSize = 8;

// One side's cipher. It must see every encrypted batch of that side, in order.
class Direction {
 public:
  explicit Direction(ByteView key)
      : key_(key), cipher_(Cipher::Mode::kAes256Ctr, key, FirstCounter(key)) {}

  // Returns the batch without its 0xfe and its checksum, or nothing if the checksum fails. That is
  // the start of the SHA-256 of the batch's number, its plain bytes and the key.
  std::optional<Buffer> Open(ByteView batch) {
    if (batch.size() <= 1 + kChecksumSize) return std::nullopt;
    Buffer plain = cipher_.Decrypt(batch.subspan(1));
    const size_t size = plain.size() - kChecksumSize;
    Buffer summed(sizeof count_);
    Store(summed.data(), count_);
    ++count_;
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
  // The keystream is that of AES-GCM with the key's first 12 bytes as its nonce.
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
    if (!plain) {
      emit(record);
      return;
    }
    const Result<Batch> batch = UnpackBatch(*plain, PackingsOnceCompressed(record.link->version));
    if (!batch) {
      emit(record.With(RecordKind::kInvalid,
                       AsBytes("a batch cannot be unpacked: " + batch.error().message)));
      emit(record.With(RecordKind::kRaw, *plain));
      return;
    }
    for (const ByteView packet : batch->packets) emit(record.With(RecordKind::kMessage, packet));
  }

  std::string Finish(const Record& /*last*/, Emit /*emit*/) override {
    if (!stopped_[0] && !stopped_[1]) return "";
    if (some_key_fits_) {
      return "a batch is missing, so those after it cannot be decrypted; supply a capture without "
             "gaps";
    }
    return "no key fits; supply this session's 32-byte key, and a capture that has its handshake";
  }

 private:
  // After one failure the place in the keystream is unknown, so that direction stops for good.
  std::optional<Buffer> Open(const Record& record) {
    std::optional<Direction>& direction = directions_[record.sender];
    std::optional<Buffer> plain = direction ? direction->Open(record.payload) : TryEachKey(record);
    if (plain) {
      some_key_fits_ = true;
    } else {
      stopped_[record.sender] = true;
    }
    return plain;
  }

  // Opens a direction's first batch, and keeps the cipher of the key that does so.
  std::optional<Buffer> TryEachKey(const Record& record) {
    for (const Buffer& key : keys_) {
      if (key.size() != kKeySize) continue;
      Direction direction(key);
      std::optional<Buffer> plain = direction.Open(record.payload);
      if (!plain) continue;
      directions_[record.sender] = std::move(direction);
      return plain;
    }
    return std::nullopt;
  }

  std::span<const Buffer> keys_;
  std::array<std::optional<Direction>, 2> directions_;
  std::array<bool, 2> stopped_{};
  bool some_key_fits_ = false;
};

}  // namespace

std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys) {
  return std::make_unique<BedrockDecryptor>(keys);
}

}  // namespace wiretape::bedrock
