// Decrypts AES-128-CFB8, which runs over each whole stream. There is no checksum, so we pick the
// key whose output looks like a login packet.

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/record/record.h"
#include "core/wire/byte_reader.h"
#include "recorder/java/framer.h"
#include "recorder/java/packet_ids.h"
#include "recorder/java/recorder.h"
#include "recorder/keys/cipher.h"

namespace wiretape::java {
namespace {

// The keys are tried once the server has sent this many encrypted bytes, or this many records wait.
constexpr size_t kBytesToJudgeKey = 64;
constexpr size_t kMostHeldRecords = 64;

constexpr size_t kUuidSize = 16;

Cipher CipherOf(ByteView key) { return {Cipher::Mode::kAes128Cfb8, key, key}; }

// Whether a short, printable string comes next, of which enough is there to judge.
bool StartsWithName(ByteReader in) {
  constexpr size_t kLongestName = 127;
  constexpr size_t kEnoughOfAName = 8;
  const size_t size = in.ReadVarint<uint32_t>();
  const ByteView name = in.Take(std::min(size, in.remaining()));
  return size > 0 && size <= kLongestName && name.size() >= std::min(size, kEnoughOfAName) &&
         Printable(AsText(name)) == AsText(name);
}

// Whether the bytes start as a server goes on after the key exchange.
bool ContinuesLogin(ByteView plain) {
  ByteReader in(plain);
  const size_t size = in.ReadVarint<uint32_t>();
  const size_t end = in.offset() + size;
  if (size > kMaxFrameBytes) return false;
  switch (in.Read<uint8_t>()) {
    case kDisconnect: {
      const size_t text = in.ReadVarint<uint32_t>();
      return !in.failed() && in.offset() + text == end;
    }
    case kSuccess:
      // In old versions the uuid is text too.
      if (StartsWithName(in)) return true;
      in.Take(kUuidSize);
      return StartsWithName(in);
    case kCompress:
      in.ReadVarint<uint32_t>();
      return in.outcome() == Outcome::kOk && in.offset() == end;
    case kPluginRequest:
      in.ReadVarint<uint32_t>();
      return StartsWithName(in);
    case kCookieRequest:
      return StartsWithName(in);
    default:
      return false;
  }
}

class JavaDecryptor : public Decryptor {
 public:
  explicit JavaDecryptor(std::span<const Buffer> keys) : keys_(keys) {}

  void Receive(const Record& record, Emit emit) override {
    if (decided_) {
      Pass(record, emit);
      return;
    }
    held_.emplace_back(record);
    if (record.kind == RecordKind::kEncrypted && !record.context().from_client)
      Append(server_start_, record.payload);
    if (server_start_.size() >= kBytesToJudgeKey || held_.size() == kMostHeldRecords) Decide(emit);
  }

  std::string Finish(const Record& last, Emit emit) override {
    if (!decided_) Decide(emit);
    if (!framer_) return "no key fits; supply this connection's 16-byte shared secret";
    for (const uint8_t sender : {0, 1}) {
      Record record = last;
      record.sender = sender;
      framer_->Stop(record.context().from_client, Emitter{record, emit});
    }
    return "";
  }

 private:
  struct Emitter {
    const Record& source;
    Emit emit;

    void operator()(RecordKind kind, Phase phase, ByteView bytes) const {
      Record record = source.With(kind, bytes);
      record.phase = phase;
      emit(record);
    }
  };

  // Chooses the key, if one fits, and passes on the records that waited for that.
  void Decide(Emit emit) {
    decided_ = true;
    const ByteView start =
        ByteView(server_start_).first(std::min(server_start_.size(), kBytesToJudgeKey));
    for (const Buffer& key : keys_) {
      if (key.size() != kKeySize || !ContinuesLogin(CipherOf(key).Decrypt(start))) continue;
      const Link& link = *held_.front().view().link;
      framer_.emplace(link.version, link.read_as, Phase::kLogin, /*compressed=*/false);
      for (std::optional<Cipher>& cipher : ciphers_) cipher = CipherOf(key);
      break;
    }
    for (const OwnedRecord& record : std::exchange(held_, {})) Pass(record.view(), emit);
  }

  void Pass(const Record& record, Emit emit) {
    std::optional<Cipher>& cipher = ciphers_[record.sender];
    const bool from_client = record.context().from_client;
    if (cipher && record.kind == RecordKind::kEncrypted) {
      framer_->Feed(from_client, cipher->Decrypt(record.payload), Emitter{record, emit});
      return;
    }
    // After a gap, nothing shows where the next frame starts.
    if (cipher && record.kind == RecordKind::kGap) {
      framer_->Stop(from_client, Emitter{record, emit});
      cipher.reset();
    }
    emit(record);
  }

  std::span<const Buffer> keys_;
  bool decided_ = false;
  std::vector<OwnedRecord> held_;
  Buffer server_start_;
  std::optional<Framer> framer_;
  std::array<std::optional<Cipher>, 2> ciphers_;
};

}  // namespace

std::unique_ptr<Decryptor> MakeDecryptor(std::span<const Buffer> keys) {
  return std::make_unique<JavaDecryptor>(keys);
}

}  // namespace wiretape::java
