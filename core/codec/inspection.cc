#include "core/codec/inspection.h"

#include <memory>

namespace wiretape {

void ForEachFlatSpan(const Inspection& inspection, FunctionRef<void(const FieldSpan&)> visit) {
  auto part = inspection.parts.begin();
  for (const FieldSpan& span : inspection.spans) {
    const bool holds_part = part != inspection.parts.end() && part->offset > span.offset &&
                            part->offset <= span.offset + span.size;
    if (!holds_part) {
      visit(span);
      continue;
    }
    // What precedes the part is its length.
    visit({.path = span.path, .offset = span.offset, .size = part->offset - span.offset});
    const auto holder = std::make_shared<SpanPath>(span.path);
    for (FieldSpan inner : part->spans) {
      inner.path = SpanPath::Member(holder, inner.path.ToString());
      inner.offset += part->offset;
      visit(inner);
    }
    ++part;
  }
}

}  // namespace wiretape
