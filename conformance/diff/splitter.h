// Splitting a record into statements: what it says about one entity, or about its link.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "conformance/diff/field_tree.h"
#include "conformance/diff/fields.h"
#include "core/base/function_ref.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"

namespace wiretape::diff {

// What a message is called if its id or its version is not known.
constexpr std::string_view kNameOfUnknown = "unknown";

// Which of a record's statements is meant.
struct PlaceInRecord {
  static constexpr uint32_t kWholeMessage = UINT32_MAX;

  uint32_t part = 0;              // Of a batch.
  uint32_t item = kWholeMessage;  // Of a list of Meaning::kSeparateItems.
};

// One statement, for the call that it is passed to.
struct StatementFields {
  const FieldNode& message;
  MessageMark mark;
  Outcome outcome;  // If it is opaque or malformed, its only field is its bytes.
  PlaceInRecord place;
  std::span<const Field> shared;  // Those that all statements of the message have.
  std::span<const Field> own;
};

class Splitter {
 public:
  virtual ~Splitter() = default;

  // The record must be a message. What is ignored gives no statement.
  virtual void Split(const Record& record, FunctionRef<void(const StatementFields&)> visit) = 0;

  // The fields of one of those statements, with their paths. They last until the next call.
  virtual const FieldList& Show(const Record& record, PlaceInRecord place) = 0;

  // How many messages had a field that was left out, because it may hold a credential.
  virtual uint64_t messages_with_secrets() const { return 0; }
};

// For the records of a recording. Both arguments must outlive it.
std::unique_ptr<Splitter> MakeMessageSplitter(const ProtocolList& protocols, FieldTree& tree,
                                              bool has_tolerance);

}  // namespace wiretape::diff
