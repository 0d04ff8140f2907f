// Turns the batches of one Bedrock connection into packets, or keeps them whole if they are
// encrypted.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/bedrock/batch.h"
#include "recorder/flows/deframer.h"

namespace wiretape::bedrock {

// Each side's own packets say how its next batch is packed, so it does not matter in which order
// the two directions were stored. Only the cipher is announced by the server alone. Where that
// announcement may have been missed, one batch cannot tell: ciphertext now and then unpacks by
// chance. Batches are then held back until kBatchesToDecide in a row agree.
class BatchReader {
 public:
  static constexpr int kBatchesToDecide = 3;

  // It emits on the flow's present link. `server` is a side.
  BatchReader(Flow& flow, int server, bool from_start);

  // Takes a whole batch as a kMessage, or an event that says what was lost.
  void Add(const Record& record);

  // Decides on what is held, and emits it.
  void Flush();
  size_t held_bytes() const { return held_bytes_; }

 private:
  static constexpr size_t kMaxHeldRecords = 64;

  // How a side packs its next batch.
  enum class Stage : uint8_t { kFirst, kCompressed, kAsTheCipherIs };
  enum class Cipher : uint8_t { kUnknown, kOff, kOn };

  struct Held {
    OwnedRecord record;
    bool unpacks;
  };

  int version() const { return flow_.link().link().version; }

  void AddBatch(const Record& record);
  void Hold(const Record& record, bool unpacks);
  void Decide(Cipher cipher);

  // Emits what is held, now that the cipher is known. With `by_each_batch`, a batch that unpacks
  // counts as plain even if the cipher is on.
  void Release(bool by_each_batch);

  // Emits the batch if it holds a packet of the login, which is never encrypted.
  bool EmitIfOfTheLogin(const Record& record);
  void EmitPlain(const Record& record, std::span<const Packing> packings);
  void EmitPackets(const Record& record, const Batch& batch);
  void EmitUnopened(RecordKind kind, const Record& record);

  // Applies what a packet announces.
  void Follow(int side, ByteView packet);

  Flow& flow_;
  int server_;
  std::array<Stage, 2> stages_;
  std::array<bool, 2> has_sent_ciphertext_{};
  Cipher cipher_ = Cipher::kUnknown;
  bool may_lack_handshake_;
  std::vector<Held> held_;
  size_t held_bytes_ = 0;
  int streak_ = 0;  // How many batches in a row have unpacked; negative if they have not.
};

}  // namespace wiretape::bedrock
