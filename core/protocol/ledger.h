// The one account of an input: how much of it could be read, and what became of the rest.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/codec/codec.h"
#include "core/record/record.h"

namespace wiretape {

using Coverage = std::array<uint64_t, 4>;  // Messages, by Outcome.

// So many records of a kind for which IsLoss holds, in words: "2 gaps in the recording".
std::string LossesInWords(RecordKind kind, uint64_t count);

// Of records that are kRaw or kEncrypted: "40 bytes could not be framed".
std::string UnreadBytesInWords(RecordKind kind, uint64_t bytes);

// Why the record is a loss, and how much it lost as far as that is known. Safe to print.
std::string WhatIsLost(const Record& record);

// Give it every record of an input. Each is then a message that was read, or is counted in an
// entry. An entry is a loss if what it stands for could have carried an entity's state or an epoch.
// Its memory is bounded whatever the input.
class Ledger {
 public:
  struct Entry {
    std::string text;  // A phrase such as "2 gaps in the recording". Safe to print.
    bool is_loss;
  };

  // Messages of one kind, and the record of the first.
  struct Tally {
    uint64_t count = 0;
    uint64_t first_record = 0;
  };

  void AddEvent(const Record& record);

  // `codec` is the record's, or null if its protocol is not known. Returns whether its version has
  // layouts, without which nothing can be done with the message.
  bool AddMessage(const Codec* codec, const Record& record, const Message& message);

  // For what the records do not show, such as state that a rule had to forget.
  void Add(Entry entry) { added_.push_back(std::move(entry)); }

  // In a fixed order. A malformed message is in none of them, since it was read and found wrong.
  std::vector<Entry> Entries() const;
  bool has_losses() const;

  const Coverage& coverage() const { return coverage_; }
  uint64_t count(Outcome outcome) const { return coverage_[static_cast<size_t>(outcome)]; }
  uint64_t count(RecordKind kind) const { return events_[static_cast<size_t>(kind)]; }

  // These count the parts of a batch, and not the batch.
  const Tally& malformed() const { return malformed_; }
  uint64_t decoded() const { return decoded_; }

  // The share of the messages that was decoded, from 0 to 100. It counts the parts of a batch, and
  // takes each record of a loss for one message, which is the least that it can stand for.
  double decoded_percent() const;

  // Whether most messages have ids that their version lacks, or do not fit a layout on trust. The
  // traffic is then being read in the wrong version or phase.
  bool seems_misread() const { return unexpected_ > decoded_; }

  uint64_t messages_without_ends() const { return without_ends_.count; }
  bool has_sliced_link() const { return has_sliced_link_; }

 private:
  struct Subtotal {
    uint64_t count = 0;
    bool is_loss = false;
  };

  struct OpaqueSort {
    Opacity cause;
    bool is_loss;
    // The coverage counts a batch as one message, so its parts are counted apart.
    bool is_part = false;

    auto operator<=>(const OpaqueSort&) const = default;
  };

  void AddOfUnknownVersion(const Record& record);
  void AddUndecoded(const Codec& codec, const Record& record, const Message& unit, bool is_part);
  void AddWithoutEnds(const Record& record, const Message& message);

  Coverage coverage_{};
  std::array<uint64_t, kRecordKinds> events_{};
  uint64_t decoded_ = 0;
  uint64_t undecoded_ = 0;
  uint64_t unexpected_ = 0;
  Tally malformed_;
  std::map<std::pair<std::string, int>, Subtotal> of_unknown_versions_;  // By protocol and version.
  std::map<OpaqueSort, uint64_t> opaque_;
  uint64_t borrowed_ = 0;  // Messages read with the layouts of another version than their own.
  int borrowed_version_ = 0;
  Subtotal without_ends_;  // Messages whose sender or receiver has no role.
  bool has_sliced_link_ = false;
  std::vector<Entry> added_;
};

}  // namespace wiretape
