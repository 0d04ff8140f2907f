// Runs a Describe function to write a struct as a real writer would. describe.h says what each call
// means.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/wire/byte_writer.h"
#include "core/wire/describe.h"

namespace wiretape {

// Appends one message to `out`, which also learns of any value that cannot be written. It never
// changes the struct, so several threads may write the same one. `tail` is written after the
// fields.
class Writer : public IoBase<Writer> {
 public:
  Writer(Context context, ByteWriter& out, ByteView tail)
      : IoBase(context), out_(out), tail_(tail) {}

  template <typename Coding, typename T>
  [[gnu::always_inline]] void Leaf(std::string_view /*name*/, const Coding& coding, T& value) {
    coding.Write(out_, static_cast<typename Coding::Type>(value));
  }

  void Object(std::string_view /*name*/, auto describe) { describe(); }
  void Tuple(std::string_view /*name*/, auto describe) { describe(); }
  void Framing(std::string_view name, const auto& coding, auto& value) {
    Leaf(name, coding, value);
  }

  template <typename T>
  void Items(std::string_view /*name*/, const auto& coding, List<T>& list, size_t /*count*/) {
    for (T& item : list) Field("", coding, item);
  }

  template <typename T>
  void ItemsUntil(std::string_view /*name*/, const auto& coding, List<T>& list, uint8_t end) {
    for (T& item : list) {
      const size_t start = out_.size();
      Field("", coding, item);
      Require(out_.size() > start && out_.bytes()[start] != end,
              "an item would be read as the end of its list");
    }
    out_.Write(end);
  }

  template <typename T>
  void ItemsWhile(std::string_view /*name*/, const auto& coding, List<T>& list, auto more) {
    Require(!list.empty(), "a list needs at least one item");
    for (T& item : list) {
      Field("", coding, item);
      Require(more(item) == (&item + 1 != list.end()),
              "each item of the list but the last must say that another follows");
    }
  }

  bool Present(std::string_view /*name*/, bool present) { return present; }

  // The length is known only afterwards, and is then moved in front.
  void Sized(std::string_view /*name*/, const auto& coding, auto describe) {
    const size_t start = out_.size();
    describe();
    const size_t end = out_.size();
    coding.Write(out_, end - start);
    out_.MoveEndBack(end, start);
  }

  void Marked(Mark /*mark*/, auto describe) { describe(); }
  bool Trust() { return true; }

  template <typename T>
  void Maybe(std::string_view name, const auto& coding, std::optional<T>& maybe, bool present) {
    if (!present) return;
    T fallback{};
    Field(name, coding, maybe ? *maybe : fallback);
  }

  void When(bool present, auto describe) {
    if (present) describe();
  }

  void Lenient(auto describe) { describe(); }
  void Lenient(size_t /*least*/, auto describe) { describe(); }
  void Absent(auto& /*value*/, auto /*fallback*/) {}

  // Every section is written, and Finish takes back those that nothing needed.
  void Section(size_t least, auto describe) {
    const size_t start = out_.size();
    const bool has_content = describe();
    if (has_content || tail_.size() >= least) {
      filler_start_.reset();
    } else if (!filler_start_) {
      filler_start_ = start;
    }
  }

  void Recurse(auto describe) { describe(); }
  void Derived(std::string_view /*name*/, const auto& /*coding*/, auto& /*value*/) {}
  void Computed(std::string_view /*name*/, auto /*show*/) {}

  // A value that was left out is written from default items, which last as long as this Writer.
  // That is rare, so the arena is made only then.
  template <typename T>
  [[nodiscard]] List<T> Allocate(const List<T>& list, size_t count) {
    if (!list.empty()) return list;
    if (arena_ == nullptr) arena_ = std::make_unique<Arena>();
    return arena_->NewList<T>(count);
  }

  void Require(bool holds, std::string_view cause) {
    if (!holds) out_.Reject(cause);
  }

  void ExpectCanonical(bool /*holds*/, std::string_view /*cause*/) {}
  void TreatRestAsOpaque(std::string_view cause) { out_.Reject(cause); }

  ByteWriter& out() { return out_; }
  ByteView tail() const { return tail_; }

  // Call after Describe.
  void Finish() {
    if (filler_start_) out_.Truncate(*filler_start_);
    out_.Append(tail_);
  }

 private:
  ByteWriter& out_;
  ByteView tail_;
  std::optional<size_t> filler_start_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace wiretape
