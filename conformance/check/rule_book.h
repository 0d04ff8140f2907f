// What a protocol supplies to judge its traffic.
#pragma once

#include <memory>
#include <span>

#include "conformance/check/findings.h"
#include "core/record/record.h"

namespace wiretape {

// Sees one input's records in order, and keeps bounded state.
class Rules {
 public:
  virtual ~Rules() = default;

  // Called once for a message, or once for each part of a batch, whatever its outcome.
  virtual void OnMessage(const Record& record, const Message& message) = 0;

  // Also called for an event of NoLink.
  virtual void OnEvent(const Record& record) = 0;

  virtual void Finish() {}
};

// One protocol's part in checking. A protocol without one gets only the rules below.
struct RuleBook {
  std::span<const Rule* const> rules;                  // All that its Rules can report.
  std::unique_ptr<Rules> (*make)(Findings& findings);  // Called once for each input.
};

// The rules that hold in every protocol.
inline constexpr Rule kMalformed{"wire/malformed", Severity::kError,
                                 "A message does not fit a layout that has been checked."};
inline constexpr Rule kLayoutMismatch{
    "wire/layout-mismatch", Severity::kWarning,
    "A message does not fit a layout that is taken on trust, so one of the two is wrong."};
inline constexpr Rule kBadFraming{"wire/bad-framing", Severity::kError,
                                  "A stream or batch breaks its framing: a wrong length, bad "
                                  "compression, an id of unknown size."};
inline constexpr Rule kBytesDiffer{"roundtrip/bytes-differ", Severity::kError,
                                   "Decoding and encoding a canonical message changes its bytes."};
inline constexpr Rule kNonCanonical{"roundtrip/non-canonical", Severity::kWarning,
                                    "A message is accepted, but no real writer spells it so."};
inline constexpr Rule kReaderDisagrees{"compat/reader-disagrees", Severity::kError,
                                       "The reader of a neighbouring version misreads or refuses a "
                                       "message that it is promised to get right."};
inline constexpr Rule kSurplusBytes{
    "compat/surplus-bytes", Severity::kWarning,
    "A message has bytes after its last field, and no newer peer explains them."};

}  // namespace wiretape
