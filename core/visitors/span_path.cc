#include "core/visitors/span_path.h"

#include <utility>

#include "core/value/field_path.h"

namespace wiretape {

SpanPath SpanPath::Member(std::shared_ptr<const SpanPath> parent, std::string_view name) {
  SpanPath path;
  path.parent_ = std::move(parent);
  path.step_ = name;
  return path;
}

SpanPath SpanPath::Item(std::shared_ptr<const SpanPath> parent, size_t index) {
  SpanPath path = Member(std::move(parent), ItemPath("", index));
  path.is_item_ = true;
  return path;
}

std::string SpanPath::ToString() const {
  std::string text;
  AppendTo(text);
  return text;
}

std::string_view SpanPath::LastName() const {
  if (!is_item_ && !step_.empty()) return step_;
  return parent_ != nullptr ? parent_->LastName() : "";
}

void SpanPath::AppendTo(std::string& text) const {
  if (parent_ != nullptr) parent_->AppendTo(text);
  if (!is_item_ && !text.empty() && !step_.empty()) text += '.';
  text += step_;
}

}  // namespace wiretape
