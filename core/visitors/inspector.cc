#include "core/visitors/inspector.h"

#include <fmt/format.h>

namespace wiretape {

std::string Problem::ToString() const {
  if (path.empty()) return cause;
  return fmt::format("field {} at byte {}: {}", path, offset, cause);
}

Inspector::Inspector(Context context, Reader& reader, std::vector<FieldSpan>* spans)
    : Visitor(context, reader.arena()),
      reader_(reader),
      spans_(spans),
      open_{{nullptr, Value::Object()}} {}

void Inspector::NoticeProblem() {
  const ByteReader& in = reader_.in();
  if (in.outcome() == noticed_) return;
  noticed_ = in.outcome();
  problem_ = {.path = last_path_.ToString(), .offset = last_offset_, .cause = in.cause()};
}

SpanPath Inspector::PathOf(std::string_view name) const {
  const Group& group = open_.back();
  return group.value.is_array() ? SpanPath::Item(group.path, group.value.size())
                                : SpanPath::Member(group.path, name);
}

void Inspector::Add(std::string_view name, Value value) {
  Value& group = open_.back().value;
  if (group.is_array()) {
    group.Push(std::move(value));
  } else {
    group.Add(name, std::move(value));
  }
}

void Inspector::Collect(std::string_view name, Value empty, Action describe) {
  if (failed()) return;
  open_.push_back({std::make_shared<SpanPath>(PathOf(name)), std::move(empty)});
  describe();
  Value collected = std::move(open_.back().value);
  open_.pop_back();
  Add(name, std::move(collected));
}

bool Inspector::ReadSpan(std::string_view name, FunctionRef<void(ByteReader&)> read) {
  if (failed()) return false;
  if (!on_wire_) return true;
  ByteReader& in = reader_.in();
  last_path_ = PathOf(name);
  last_offset_ = in.offset();
  read(in);
  NoticeProblem();
  if (failed()) return false;
  if (spans_ != nullptr && in.offset() > last_offset_) {
    spans_->push_back(
        {.path = last_path_, .offset = last_offset_, .size = in.offset() - last_offset_});
  }
  return true;
}

void Inspector::VisitLeaf(std::string_view name, const AnyLeaf& leaf) {
  const size_t start = reader_.in().offset();
  if (!ReadSpan(name, [&](ByteReader& in) { leaf.Read(in); })) return;
  Value value = leaf.Show();
  if (spans_ != nullptr && reader_.in().offset() > start) {
    FieldSpan& span = spans_->back();
    span.value = value;
    span.content_kind = leaf.content_kind();
    span.content = leaf.content();
    span.mark = IsKeyword(leaf) ? Mark::kPublic : leaf.mark();
  }
  Add(name, std::move(value));
}

void Inspector::VisitFraming(std::string_view name, FunctionRef<void(ByteReader&)> read) {
  ReadSpan(name, read);
}

void Inspector::VisitItems(std::string_view name, const AnyList& list, Extent extent) {
  if (failed()) return;
  const auto allow = [&](size_t count) {
    const bool allowed = on_wire_ && reader_.AllowItems(count);
    NoticeProblem();
    return allowed;
  };
  // This consumes the byte that ends the list, if there is one.
  const auto has_item = [&](size_t index) {
    if (extent.continues) return (*extent.continues)() && allow(1);
    if (!extent.end) return index < extent.count;
    bool ended = false;
    ReadSpan("", [&](ByteReader& /*in*/) { ended = reader_.TakeEnd(*extent.end); });
    return !ended && allow(1);
  };
  Collect(name, Value::Array(), [&] {
    if (!allow(extent.count)) return;
    for (size_t i = 0; !failed() && has_item(i); ++i) {
      list.append(arena_);
      list.visit_item(i);
    }
  });
}

void Inspector::VisitWithin(size_t size, Action describe) {
  reader_.Within(size, describe);
  NoticeProblem();
}

bool Inspector::VisitMaybe(std::string_view name, bool present) {
  if (!present && !failed()) Add(name, {});
  return present;
}

void Inspector::Object(std::string_view name, Action describe) {
  Collect(name, Value::Object(), describe);
}

void Inspector::Tuple(std::string_view name, Action describe) {
  Collect(name, Value::Array(), describe);
}

void Inspector::When(bool present, Action describe) {
  const bool was_on_wire = on_wire_;
  on_wire_ = was_on_wire && present;
  describe();
  on_wire_ = was_on_wire;
}

void Inspector::VisitLenient(size_t least, Action describe) {
  bool present = false;
  if (on_wire_) reader_.Lenient(least, [&] { present = true; });
  NoticeProblem();
  When(present, describe);
}

void Inspector::Section(size_t least, FunctionRef<bool()> describe) {
  bool present = false;
  reader_.Section(least, [&] {
    present = true;
    return describe();
  });
  if (!present) When(false, describe);
}

void Inspector::Recurse(Action describe) {
  reader_.Recurse(describe);
  NoticeProblem();
}

void Inspector::Computed(std::string_view name, FunctionRef<Value()> show) {
  if (!failed()) Add(name, show());
}

void Inspector::OnAllocate(size_t count) {
  reader_.CountValues(count);
  NoticeProblem();
}

void Inspector::Require(bool holds, std::string_view cause) {
  reader_.Require(holds, cause);
  NoticeProblem();
}

void Inspector::ExpectCanonical(bool holds, std::string_view cause) {
  reader_.ExpectCanonical(holds || !on_wire_, cause);
  NoticeProblem();
}

void Inspector::TreatRestAsOpaque(std::string_view cause) {
  reader_.TreatRestAsOpaque(cause);
  NoticeProblem();
}

void Inspector::ShowLastAsNull() {
  if (!failed()) open_.back().value.items().back() = {};
}

}  // namespace wiretape
