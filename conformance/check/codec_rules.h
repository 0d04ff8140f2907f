// The rules that need only a codec: malformed, round trip, and other versions' readers.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "conformance/check/rule_book.h"

namespace wiretape {

// What the reader of one version makes of the bytes of another.
enum class Reading : uint8_t { kAgrees, kMisreads, kFails };

constexpr std::array<std::string_view, 3> kReadingNames = {"agrees", "misreads", "fails"};

// Reads a message, which must decode in the context `written`, as the version `reader` would. Gives
// nothing if that reader has no layout for it. Unless it is null, `how` gets the first difference
// or failure.
std::optional<Reading> ReadAs(const Codec& codec, Context written, int reader, ByteView bytes,
                              std::string* how);

// Whether encoding gives its bytes back, for the message and each of its parts that is kOk.
// `scratch` is any writer, whose memory is used again.
bool RoundTrips(const Codec& codec, Context context, const Message& message, ByteWriter& scratch);

// The readings of one message type by one neighbouring version.
struct Compatibility {
  std::string_view protocol;
  std::string_view message;
  int writer = 0;
  int reader = 0;
  bool promised = false;  // The protocol says that this reader gets every field that it knows.
  std::array<uint64_t, 3> readings{};  // By Reading.
  uint64_t not_compared = 0;           // Past the limits of CodecRules, or opaque to that reader.

  uint64_t count(Reading reading) const { return readings[static_cast<size_t>(reading)]; }
};

// Checks each message by itself: that it decodes, that encoding it gives its bytes back, and what
// the versions before and after its own make of it. The findings must outlive it.
class CodecRules {
 public:
  // Comparing fields costs far more than decoding, so each row stops after this many.
  static constexpr uint64_t kMaxComparisons = 2000;

  // A row that promises nothing can give no finding, so it also stops after this many bytes.
  static constexpr size_t kMaxUnpromisedBytes = kMiB;

  explicit CodecRules(Findings& findings) : findings_(findings) {}

  // `message` is the record's, decoded by `codec`, and may be a batch.
  void Check(const Codec& codec, const Record& record, const Message& message,
             bool is_known_to_round_trip = false);

  // Sorted by protocol, message and versions.
  std::vector<Compatibility> compatibility() const;

 private:
  // The known version just before or just after the writer's, as a reader of one message type.
  struct Neighbour {
    Compatibility row;
    bool same_type = false;  // Its reader takes the id for the same message.
    uint64_t compared = 0;
    size_t compared_bytes = 0;

    bool has_compared_enough() const {
      return compared >= kMaxComparisons ||
             (!row.promised && compared_bytes >= kMaxUnpromisedBytes);
    }
  };

  void CheckOutcome(const Codec& codec, const Record& record, const Message& message,
                    const Rule& broken);
  void CheckRoundTrip(const Codec& codec, const Record& record, const Message& unit);
  void CheckUnit(const Codec& codec, const Record& record, const Message& unit);
  void CheckTail(const Codec& codec, const Record& record, const Message& unit);
  void CheckNeighbour(const Codec& codec, const Record& record, const Message& unit,
                      Neighbour& neighbour);
  std::vector<Neighbour>& NeighboursOf(const Codec& codec, Context context,
                                       const MessageType& type);

  Findings& findings_;
  ByteWriter encoded_;
  // By message type and the writer's version.
  using Neighbours = std::map<std::pair<const MessageType*, int>, std::vector<Neighbour>>;
  Neighbours neighbours_;
  // The entry that each message id used last, which spares most lookups in the map.
  std::array<Neighbours::value_type*, 256> last_of_id_{};
};

}  // namespace wiretape
