#include "recorder/bedrock/batch_reader.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/bedrock/codec.h"
#include "core/wire/byte_reader.h"

namespace wiretape::bedrock {
namespace {

ByteView BodyOf(const Record& batch) { return batch.payload.subspan(1); }

// Whether it has the id and the shape of a packet that is sent before the cipher starts.
bool IsOfTheLogin(ByteView packet) {
  constexpr size_t kSettingsSize = 10;
  constexpr size_t kShortestToken = 32;
  ByteReader in(packet);
  const Id id = IdInHeader(in.ReadVarint<uint32_t>());
  if (id == Id::kRequestNetworkSettings) return in.remaining() == sizeof(int32_t);
  if (id == Id::kNetworkSettings) return in.remaining() == kSettingsSize;
  if (id == Id::kLogin) in.Take(kLoginVersionBytes);
  if (id != Id::kLogin && id != Id::kServerToClientHandshake) return false;
  const size_t size = in.ReadVarint<uint32_t>();
  return size >= kShortestToken && size == in.remaining();
}

// Bytes that are not compressed split into packets too easily to be evidence.
bool UnpacksConvincingly(ByteView body, int version) {
  const Result<Batch> batch = UnpackBatch(body, PackingsOnceCompressed(version));
  return batch && batch->packing != Packing::kBare && !batch->packets.empty() &&
         std::ranges::none_of(batch->packets, &ByteView::empty);
}

}  // namespace

BatchReader::BatchReader(Flow& flow, int server, bool from_start)
    : flow_(flow), server_(server), stages_{}, may_lack_handshake_(!from_start) {
  stages_.fill(from_start ? Stage::kFirst : Stage::kAsTheCipherIs);
}

void BatchReader::Add(const Record& record) {
  if (record.is_message()) {
    AddBatch(record);
    if (cipher_ != Cipher::kUnknown) Release(/*by_each_batch=*/true);
    return;
  }
  // What was lost may have announced the next stage.
  if (record.kind == RecordKind::kGap) {
    may_lack_handshake_ = true;
    stages_[record.sender] = Stage::kAsTheCipherIs;
    if (record.sender == server_) stages_.fill(Stage::kAsTheCipherIs);
  }
  if (held_.empty()) {
    flow_.EmitAt(record.time_ns, record);
  } else {
    Hold(record, /*unpacks=*/false);
  }
}

void BatchReader::AddBatch(const Record& record) {
  const Stage stage = stages_[record.sender];
  if (cipher_ == Cipher::kOn && (stage == Stage::kAsTheCipherIs || record.sender != server_)) {
    // The server's handshake may have been stored before the Login that it answers.
    if (has_sent_ciphertext_[record.sender] || !EmitIfOfTheLogin(record))
      EmitUnopened(RecordKind::kEncrypted, record);
  } else if (stage == Stage::kFirst) {
    EmitPlain(record, PackingsAtFirst(version()));
  } else if (stage == Stage::kCompressed || cipher_ == Cipher::kOff) {
    EmitPlain(record, PackingsOnceCompressed(version()));
  } else if (!EmitIfOfTheLogin(record)) {
    const bool unpacks = UnpacksConvincingly(BodyOf(record), version());
    streak_ = unpacks ? std::max(streak_, 0) + 1 : std::min(streak_, 0) - 1;
    Hold(record, unpacks);
  }
}

void BatchReader::Hold(const Record& record, bool unpacks) {
  held_.push_back({OwnedRecord(record), unpacks});
  held_bytes_ += record.payload.size();
  if (streak_ >= kBatchesToDecide) {
    Decide(Cipher::kOff);
  } else if (streak_ <= -kBatchesToDecide) {
    Decide(Cipher::kOn);
  } else if (held_.size() == kMaxHeldRecords) {
    Flush();
  }
}

void BatchReader::Flush() {
  int balance = 0;
  for (const Held& held : held_) {
    if (held.record.view().is_message()) balance += held.unpacks ? 1 : -1;
  }
  if (!held_.empty()) Decide(balance >= 0 ? Cipher::kOff : Cipher::kOn);
}

void BatchReader::Decide(Cipher cipher) {
  cipher_ = cipher;
  if (cipher == Cipher::kOn && may_lack_handshake_) {
    flow_.Note(
        "an encrypted Bedrock link can be opened only if the capture has all of it, from the "
        "handshake on");
  }
  Release(/*by_each_batch=*/false);
}

void BatchReader::Release(bool by_each_batch) {
  held_bytes_ = 0;
  for (const Held& held : std::exchange(held_, {})) {
    const Record record = held.record.view();
    if (!record.is_message()) {
      flow_.EmitAt(record.time_ns, record);
    } else if (cipher_ == Cipher::kOff || (by_each_batch && held.unpacks)) {
      EmitPlain(record, PackingsOnceCompressed(version()));
    } else {
      EmitUnopened(RecordKind::kEncrypted, record);
    }
  }
}

bool BatchReader::EmitIfOfTheLogin(const Record& record) {
  constexpr std::array kAny = {Packing::kWithMethod, Packing::kDeflate, Packing::kSnappy,
                               Packing::kBare};
  const Result<Batch> batch = UnpackBatch(BodyOf(record), kAny);
  if (!batch || std::ranges::none_of(batch->packets, IsOfTheLogin)) return false;
  EmitPackets(record, *batch);
  return true;
}

void BatchReader::EmitPlain(const Record& record, std::span<const Packing> packings) {
  const Result<Batch> batch = UnpackBatch(BodyOf(record), packings);
  if (batch) {
    EmitPackets(record, *batch);
    return;
  }
  // An unknown version may frame its batches in another way.
  if (GetCodec().Knows(version())) {
    const std::string why = "a batch cannot be unpacked: " + batch.error().message;
    flow_.EmitAt(record.time_ns, record.With(RecordKind::kInvalid, AsBytes(why)));
  }
  EmitUnopened(RecordKind::kRaw, record);
}

void BatchReader::EmitPackets(const Record& record, const Batch& batch) {
  const bool stays_packed = flow_.queue().IsTooFullFor(batch.packets.size(), batch.size);
  for (const ByteView packet : batch.packets) {
    Follow(record.sender, packet);
    if (!stays_packed) flow_.EmitAt(record.time_ns, record.With(RecordKind::kMessage, packet));
  }
  if (stays_packed)
    flow_.EmitPacked(record.With(RecordKind::kMessage, BodyOf(record)), UnpackerOf(batch.packing));
}

void BatchReader::EmitUnopened(RecordKind kind, const Record& record) {
  if (kind == RecordKind::kEncrypted) has_sent_ciphertext_[record.sender] = true;
  constexpr std::string_view kTooLarge = "a batch is over the limit of 16 MiB";
  const bool fits = record.payload.size() <= kMaxRecordBytes;
  flow_.EmitAt(record.time_ns, fits ? record.With(kind, record.payload)
                                    : record.With(RecordKind::kGap, AsBytes(kTooLarge)));
}

void BatchReader::Follow(int side, ByteView packet) {
  ByteReader in(packet);
  const Id id = IdInHeader(in.ReadVarint<uint32_t>());
  Stage& stage = stages_[side];
  if (side == server_) {
    if (id == Id::kNetworkSettings) {
      stage = Stage::kCompressed;
    } else if (id == Id::kServerToClientHandshake) {
      stage = Stage::kAsTheCipherIs;
      cipher_ = Cipher::kOn;
    } else if (cipher_ == Cipher::kUnknown) {
      cipher_ = Cipher::kOff;
    }
    return;
  }
  const bool states_version = id == Id::kRequestNetworkSettings || id == Id::kLogin;
  if (!states_version || in.remaining() < sizeof(int32_t)) return;
  const auto stated = in.ReadBig<int32_t>();
  flow_.link().SetVersion(stated);
  flow_.link().Settle();
  flow_.NoteServer(server_, stated);
  stage = id == Id::kLogin ? Stage::kAsTheCipherIs : Stage::kCompressed;
}

}  // namespace wiretape::bedrock
