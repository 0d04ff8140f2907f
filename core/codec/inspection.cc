#include "core/codec/inspection.h"

#include <utility>

#include "core/value/field_path.h"

namespace wiretape {

std::vector<FieldSpan> FlatSpans(const Inspection& inspection) {
  std::vector<FieldSpan> flat;
  auto part = inspection.parts.begin();
  for (const FieldSpan& span : inspection.spans) {
    const bool holds_part = part != inspection.parts.end() && part->offset > span.offset &&
                            part->offset <= span.offset + span.size;
    if (!holds_part) {
      flat.push_back(span);
      continue;
    }
    // What precedes the part is its length.
    flat.push_back({.path = span.path, .offset = span.offset, .size = part->offset - span.offset});
    for (FieldSpan inner : part->spans) {
      inner.path = MemberPath(span.path, inner.path);
      inner.offset += part->offset;
      flat.push_back(std::move(inner));
    }
    ++part;
  }
  return flat;
}

}  // namespace wiretape
