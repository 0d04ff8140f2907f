// One protocol's part in the conformance suite.
#pragma once

#include <span>
#include <string_view>

#include "conformance/suite/case.h"
#include "conformance/suite/generator.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

class CaseBuilder;

// With every member at its default, the suite holds the cases that it generates from the layouts,
// and all of them are required.
struct SuitePart {
  // Lowers a case's level where the protocol's own implementation fails it or the facts are
  // unconfirmed, and loosens the expected `fields` where that implementation cannot give them.
  Grade (*grade)(const Inspection& message, Context context, Operation operation, Value& fields) =
      [](const Inspection&, Context, Operation, Value&) { return kRequired; };

  // The same as `grade`, for the cases that come from one of the bundled vectors.
  Grade (*grade_vector)(const Value& vector) = [](const Value&) { return kRequired; };

  // If the protocol's own reader alters a vector's values, the message as it then is. Else empty.
  Buffer (*as_altered)(const Value& vector) = [](const Value&) { return Buffer(); };

  // Adds what cannot be generated, such as the cases about state. It is called for each version.
  void (*add_cases)(CaseBuilder& builder) = [](CaseBuilder&) {};

  // Whether its real implementation reads any value of any field. If not, only ids, floats and the
  // hinted quantities are varied in required cases.
  bool reads_any_value = true;

  // Whether later versions borrow the reference version's vectors even beside their own, because
  // those are few.
  bool always_lends_reference_vectors = false;

  GeneratorHints hints;
  // What an implementation may multiply an integer by, to hold it in blocks or degrees.
  std::span<const double> units;
  std::string_view partly_laid_out;  // A message that cannot be generated.
  // Checked messages that have parts which are taken on trust.
  std::span<const std::string_view> partly_on_trust;

  // If it is set, it adds all the cases of a version, and none come from vectors or the generator.
  Status (*add_all_cases)(CaseBuilder& builder) = nullptr;
};

// The protocol's own part, or the default one.
inline const SuitePart& SuitePartOf(const Protocol& protocol) {
  static constexpr SuitePart kDefault;
  return protocol.suite != nullptr ? *protocol.suite : kDefault;
}

}  // namespace wiretape
