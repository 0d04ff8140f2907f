// Reads a message as Reader does, and notes each field's name, value and bytes on the way.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/value/value.h"
#include "core/visitors/span_path.h"
#include "core/wire/reader.h"
#include "core/wire/visitor.h"

namespace wiretape {

// Where one field lies in its message, and what it holds.
struct FieldSpan {
  SpanPath path;
  size_t offset;
  size_t size;
  std::optional<Value> value;  // Nothing for a count or a flag.
  ContentKind content_kind = ContentKind::kNumbers;
  ByteView content;  // Its text or blob, within the message.
  Mark mark = Mark::kNone;
};

// Where and why a message is not kOk.
struct Problem {
  std::string path;
  size_t offset = 0;
  std::string cause;

  // "field state at byte 27: needs 40 bytes, 12 left"
  std::string ToString() const;
};

// Runs over one message, on a struct that is new. The reader does the reading and holds the
// outcome, so that it is the same as without the Inspector. The reader and the spans must outlive
// it.
class Inspector final : public Visitor {
 public:
  // Spans cost more than the fields, so they are collected only if there is a place for them.
  Inspector(Context context, Reader& reader, std::vector<FieldSpan>* spans);

  // Blames the last field for whatever was reported to the reader directly.
  void NoticeProblem();

  // After a failure, the fields that precede it.
  Value TakeFields() { return std::move(open_.front().value); }
  const Problem& problem() const { return problem_; }

  void Object(std::string_view name, Action describe) override;
  void Tuple(std::string_view name, Action describe) override;
  void When(bool present, Action describe) override;
  void Section(size_t least, FunctionRef<bool()> describe) override;
  void Recurse(Action describe) override;
  void Computed(std::string_view name, FunctionRef<Value()> show) override;
  bool Trust() override { return reader_.Trust(); }
  void Require(bool holds, std::string_view cause) override;
  void ExpectCanonical(bool holds, std::string_view cause) override;
  void TreatRestAsOpaque(std::string_view cause) override;
  void ShowLastAsNull() override;

 private:
  // An object or a list whose fields are being collected.
  struct Group {
    std::shared_ptr<const SpanPath> path;  // Null for the message itself.
    Value value;
  };

  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override;
  void VisitFraming(std::string_view name, FunctionRef<void(ByteReader&)> read) override;
  void VisitItems(std::string_view name, const AnyList& list, Extent extent) override;
  void VisitLenient(size_t least, Action describe) override;
  void VisitWithin(size_t size, Action describe) override;
  bool VisitMaybe(std::string_view name, bool present) override;
  void OnAllocate(size_t count) override;
  bool HasReadAll() const override { return reader_.in().remaining() == 0; }

  bool failed() const { return reader_.in().failed(); }
  SpanPath PathOf(std::string_view name) const;
  void Add(std::string_view name, Value value);
  void Collect(std::string_view name, Value empty, Action describe);

  // Returns false if the field could not be read.
  bool ReadSpan(std::string_view name, FunctionRef<void(ByteReader&)> read);

  Reader& reader_;
  std::vector<FieldSpan>* spans_;
  std::vector<Group> open_;
  bool on_wire_ = true;  // False inside fields that are absent, which show their defaults.
  SpanPath last_path_;   // With the next, the place to blame.
  size_t last_offset_ = 0;
  Problem problem_;
  Outcome noticed_ = Outcome::kOk;  // The outcome that `problem_` explains.
};

}  // namespace wiretape
