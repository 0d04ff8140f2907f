// What a protocol supplies to judge its traffic.
#pragma once

#include <memory>
#include <span>

#include "conformance/check/findings.h"
#include "core/record/record.h"

namespace wiretape {

// One protocol's rules, at work on one input. They see its records in order, on one thread at a
// time, and report to the Findings that they were made with. Their memory must stay bounded on
// endless input. A record and its message last only for the call.
class Rules {
 public:
  virtual ~Rules() = default;

  // Called once for a message, or once for each part of a batch, whatever its outcome.
  virtual void OnMessage(const Record& record, const Message& message) = 0;

  // Called for each record of the protocol that is no message, and for each event of NoLink, which
  // concerns every link.
  virtual void OnEvent(const Record& record) = 0;

  // Called after the last record, to report what was waiting for more traffic.
  virtual void Finish() {}
};

// One protocol's part in checking. A protocol without one gets only the rules below.
struct RuleBook {
  std::span<const Rule* const> rules;                  // All that its Rules can report.
  std::unique_ptr<Rules> (*make)(Findings& findings);  // Called once for each input.

  // In place of `make`, for rules that serve many protocols.
  std::unique_ptr<Rules> (*make_for)(const Codec& codec, Findings& findings) = nullptr;
};

// The rules that hold in every protocol.

// The receiver drops the message or the connection, and whatever the message said is lost.
inline constexpr Rule kMalformed{"wire/malformed", Severity::kError,
                                 "A message does not fit a layout that has been checked."};

// The harm would be the same, but the layout may be at fault, so the sender is not failed for it.
inline constexpr Rule kLayoutMismatch{"wire/layout-mismatch", Severity::kWarning,
                                      "A message does not fit a layout that is unconfirmed or "
                                      "taken on trust, so one of the two is wrong."};

// The receiver cannot find where the next message starts, so all that follows is lost too.
inline constexpr Rule kBadFraming{"wire/bad-framing", Severity::kError,
                                  "A stream or batch breaks its framing: a wrong length, bad "
                                  "compression, an id of unknown size."};

// The codec loses information, so a proxy or a relay built like it would alter what it passes on.
inline constexpr Rule kBytesDiffer{"roundtrip/bytes-differ", Severity::kError,
                                   "Decoding and encoding a canonical message changes its bytes."};

// A stricter reader may refuse it, and one that relays it sends other bytes than it got.
inline constexpr Rule kNonCanonical{"roundtrip/non-canonical", Severity::kWarning,
                                    "A message is accepted, but no real writer spells it so."};

// During a rolling upgrade, players of the other version would be let in and then see wrong values.
inline constexpr Rule kReaderDisagrees{"compat/reader-disagrees", Severity::kError,
                                       "The reader of a neighbouring version misreads or refuses a "
                                       "message that it is promised to get right."};

// The receiver silently ignores them. Usually the two ends disagree about the layout or the
// version.
inline constexpr Rule kSurplusBytes{
    "compat/surplus-bytes", Severity::kWarning,
    "A message has bytes after its last field, and no newer peer explains them."};

}  // namespace wiretape
