// One question for a testee, and the answer that the runner keeps to itself.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/suite/grade.h"
#include "conformance/suite/sought.h"
#include "core/codec/codec.h"
#include "replayer/state_model.h"
#include "replayer/testee/implementation.h"

namespace wiretape {

// What one reply must be. With nothing set, any reply but an error.
struct Expect {
  bool refusal = false;       // The reply must be an error.
  std::vector<Buffer> bytes;  // Its "hex" must be one of these.
  Value content;              // It must have this "message" and these "fields".
  Value other_content;        // If it is not null, these will do as well.
  // It may refuse the value or replace it, but what it writes must be a canonical message.
  bool only_well_formed = false;
  bool ignored = false;         // It must be an error, or say that the node dropped the message.
  std::optional<bool> dropped;  // It must say that the node dropped the message, or did not.
  Value state;                  // The reference state's report, which its "state" must agree with.
  std::span<const ComparedKey> entity_keys;     // What is compared of each entity in `state`.
  const ComparedList* also_compared = nullptr;  // Another list of `state` that is compared.
  std::optional<Sought> sought;                 // Its "value" must hold this somewhere.
};

// A case about a codec has one step. A case about state resets a node, and then has two steps for
// each event: the event, and a request for the state. It points to its protocol, which must outlive
// it.
struct Case {
  struct Step {
    Value request;  // As docs/testees.md describes it.
    Expect expect;
  };

  std::string name;  // "FAMILY/PROTOCOL/VERSION/..."
  Grade grade;
  const Codec* codec = nullptr;
  Context context;
  std::optional<Operation> operation;  // Nothing for a case about state.
  std::vector<Step> steps;
};

}  // namespace wiretape
