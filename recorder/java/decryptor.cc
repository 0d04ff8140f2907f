// AES-128-CFB8 over each whole stream. Nothing checks it, so a key is known by what it reveals.

#include "core/base/text.h"
#include "core/wire/byte_reader.h"
#include "recorder/java/framer.h"
#include "recorder/java/recorder.h"
#include "recorder/keys/cipher.h"

namespace wiretape::java {
namespace {

constexpr size_t kEnoughToJudge = 64;

Cipher CipherOf(ByteView key) { return {Cipher::Mode::kAes128Cfb8, key, key}; }

bool StartsWithName(ByteReader in) {
  const size_t size = in.ReadVarint<uint32_t>();
  const ByteView name = in.Take(std::min(size, in.remaining()));
  return size > 0 && size < 128 && name.size() >= std::min<size_t>(size, 8) &&
         Printable(AsText(name)) == AsText(name);
}

// Whether the bytes start as a server goes on after the key exchange.
bool ContinuesLogin(ByteView plain) {
  ByteReader in(plain);
  const size_t size = in.ReadVarint<uint32_t>();
  const size_t end = in.offset() + size;
  if (size > kMaxFrameBytes) return false;
  switch (in.Read<uint8_t>()) {
    case 0:  // disconnect
    {
      const size_t text = in.ReadVarint<uint32_t>();
      return !in.failed() && in.offset() + text == end;
    }
    case 2:  // success, whose uuid was once text
      if (StartsWithName(in)) return true;
      in.Take(16);
      return StartsWithName(in);
    case 3:  // compress
      in.ReadVarint<uint32_t>();
      return in.outcome() == Outcome::kOk && in.offset() == end;
    case 4:  // a plugin's request
      in.ReadVarint<uint32_t>();
      return StartsWithName(in);
    case 5:  // a request for a cookie
      return StartsWithName(in);
    default:
      return false;
  }
}

class JavaDecryptor : public Decryptor {
 public:
  explicit JavaDecryptor(std::span<const Buffer> keys) : keys_(keys) {}

  void Receive(const Record& record, Emit emit) override {
    if (decided_) return Pass(record, emit);
    held_.emplace_back(record);
    if (record.kind == RecordKind::kEncrypted && !record.context().from_client)
      Append(server_start_, record.payload);
    if (server_start_.size() >= kEnoughToJudge || held_.size() == kEnoughToJudge) Decide(emit);
  }

  std::string Finish(const Record& last, Emit emit) override {
    if (!decided_) Decide(emit);
    if (!framer_) return "no key fits; supply this connection's 16-byte shared secret";
    Record record = last;
    for (record.sender = 0; record.sender < 2; ++record.sender)
      framer_->Stop(record.context().from_client, Emitter{record, emit});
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

  void Decide(Emit emit) {
    decided_ = true;
    const ByteView start =
        ByteView(server_start_).first(std::min(server_start_.size(), kEnoughToJudge));
    for (const Buffer& key : keys_) {
      if (key.size() != kKeySize || !ContinuesLogin(CipherOf(key).Decrypt(start))) continue;
      const Link& link = *held_.front().view().link;
      framer_.emplace(link.version, link.read_as, Phase::kLogin, false);
      for (std::optional<Cipher>& cipher : ciphers_) cipher = CipherOf(key);
      break;
    }
    for (const OwnedRecord& record : std::exchange(held_, {})) Pass(record.view(), emit);
  }

  void Pass(const Record& record, Emit emit) {
    std::optional<Cipher>& cipher = ciphers_[record.sender];
    const bool from_client = record.context().from_client;
    if (cipher && record.kind == RecordKind::kEncrypted)
      return framer_->Feed(from_client, cipher->Decrypt(record.payload), Emitter{record, emit});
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
