// The path of a field, held so that all fields of one object share the way that leads to it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace wiretape {

// It takes the same memory at any depth, which a string for each of a deep message's fields would
// not. A default one is the path of the message itself, and is empty.
class SpanPath {
 public:
  SpanPath() = default;

  // The paths one step down, as MemberPath and ItemPath spell them.
  static SpanPath Member(std::shared_ptr<const SpanPath> parent, std::string_view name);
  static SpanPath Item(std::shared_ptr<const SpanPath> parent, size_t index);

  // Such as "entries[3].epoch".
  std::string ToString() const;

  // "epoch" for "entries[3].epoch", and "removes" for "removes[2]". It lasts as long as the path.
  std::string_view LastName() const;

 private:
  void AppendTo(std::string& text) const;

  std::shared_ptr<const SpanPath> parent_;
  std::string step_;  // A name, or an index in brackets.
  bool is_item_ = false;
};

}  // namespace wiretape
