#include "recorder/redact/private_fields.h"

#include <functional>

#include "core/base/arena.h"
#include "core/codec/decoded_fields.h"

namespace wiretape {
namespace {

class PrivateFieldFinder final : public FieldViewer {
 public:
  PrivateFieldFinder(Context context, Arena& arena, ByteView message,
                     std::vector<PrivateField>& fields)
      : FieldViewer(context, arena), message_(message), fields_(fields) {}

  bool has_met_personal_number() const { return has_met_personal_number_; }

  void Object(std::string_view name, Action describe) override { Within(name, describe); }
  void Tuple(std::string_view name, Action describe) override { Within(name, describe); }

  void When(bool present, Action describe) override {
    if (present) describe();
  }

 private:
  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override {
    const ContentKind content_kind = leaf.content_kind();
    if (content_kind == ContentKind::kNumbers) {
      if (leaf.mark() == Mark::kPersonal) has_met_personal_number_ = true;
      return;
    }
    const ByteView content = leaf.content();
    if (!IsInMessage(content)) return;
    fields_.push_back({.name = name.empty() ? group_ : name,
                       .content_kind = content_kind,
                       .mark = IsKeyword(leaf) ? Mark::kPublic : leaf.mark(),
                       .bytes = content});
  }

  void VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) override {
    Within(name, [&] {
      for (size_t i = 0; i < list.size; ++i) list.visit_item(i);
    });
  }

  void Within(std::string_view name, Action describe) {
    const std::string_view outer = group_;
    if (!name.empty()) group_ = name;
    describe();
    group_ = outer;
  }

  // A last field that was not sent has its default, which lies elsewhere.
  bool IsInMessage(ByteView content) const {
    const std::less<> is_before;
    return !content.empty() && !is_before(content.data(), message_.data()) &&
           is_before(content.data(), message_.data() + message_.size());
  }

  ByteView message_;
  std::vector<PrivateField>& fields_;
  std::string_view group_;  // The innermost that has a name.
  bool has_met_personal_number_ = false;
};

}  // namespace

void FindPrivateFields(const Message& unit, const Inspection& inspection,
                       std::vector<PrivateField>& fields) {
  fields.clear();
  for (const FieldSpan& span : inspection.spans) {
    // A count or a flag has no value, and must stay for the rest to be read.
    const bool is_personal_number = span.content_kind == ContentKind::kNumbers &&
                                    span.mark == Mark::kPersonal && span.value.has_value();
    const ByteView bytes =
        is_personal_number ? unit.bytes.subspan(span.offset, span.size) : span.content;
    if (!bytes.empty())
      fields.push_back({span.path.LastName(), span.content_kind, span.mark, bytes});
  }
}

bool FindPrivateFields(Context context, const Message& unit, std::vector<PrivateField>& fields) {
  fields.clear();
  Arena arena;
  PrivateFieldFinder finder(context, arena, unit.bytes, fields);
  finder.View(unit);
  return !finder.has_met_personal_number();
}

}  // namespace wiretape
