// Runs a Describe function to fill a struct from bytes. describe.h says what each call means.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/wire/byte_reader.h"
#include "core/wire/describe.h"

namespace wiretape {

// Reads one message. The struct points into the bytes and the arena. Names are ignored here, for
// speed: a failure is explained by reading again with the Inspector. Ask in() for the outcome.
class Reader : public IoBase<Reader> {
 public:
  Reader(Context context, ByteView bytes, Arena& arena)
      : IoBase(context), in_(bytes), arena_(arena), on_trust_(context.is_borrowed) {}

  template <typename Coding, typename T>
  [[gnu::always_inline]] void Leaf(std::string_view /*name*/, const Coding& coding, T& value) {
    value = coding.Read(in_);  // NOLINT(bugprone-signed-char-misuse): i8 is a number here.
    if constexpr (ContentKindOf<Coding>() != ContentKind::kNumbers) only_numbers_ = false;
    if constexpr (IsEntityMark(MarkOf<Coding>())) {
      NoteEntity(static_cast<EntityId>(value), MarkOf<Coding>());
    } else if constexpr (MarkOf<Coding>() == Mark::kMessage) {
      if (!in_.failed()) arena_.Append(nested_) = value;
    }
  }

  void Object(std::string_view /*name*/, auto describe) { describe(); }
  void Tuple(std::string_view /*name*/, auto describe) { describe(); }
  void Framing(std::string_view name, const auto& coding, auto& value) {
    Leaf(name, coding, value);
  }

  template <typename T>
  void Items(std::string_view /*name*/, const auto& coding, List<T>& list, size_t count) {
    if (count == 0 || !AllowItems(count)) return;
    list = arena_.NewList<T>(count);
    for (size_t i = 0; i < count && !in_.failed(); ++i) Field("", coding, list[i]);
  }

  template <typename T>
  void ItemsUntil(std::string_view /*name*/, const auto& coding, List<T>& list, uint8_t end) {
    while (true) {
      const bool has_ended = TakeEnd(end);
      if (has_ended) return;
      const bool is_allowed = AllowItems(1);
      if (!is_allowed) return;
      Field("", coding, arena_.Append(list));
    }
  }

  template <typename T>
  void ItemsWhile(std::string_view /*name*/, const auto& coding, List<T>& list, auto more) {
    while (AllowItems(1)) {
      T& item = arena_.Append(list);
      Field("", coding, item);
      if (in_.failed() || !more(item)) return;
    }
  }

  bool Present(std::string_view /*name*/, bool present) { return present; }

  void Sized(std::string_view /*name*/, const auto& coding, auto describe) {
    Within(coding.Read(in_), describe);
  }

  // Lets `describe` see only the next `size` bytes, which it must use up.
  void Within(size_t size, auto describe) {
    if (!in_.Expect(size)) return;
    const size_t hidden = in_.Narrow(size);
    describe();
    Require(in_.remaining() == 0, "the fields end before their stated length");
    in_.Widen(hidden);
  }

  void Marked(Mark mark, auto describe) {
    if (!IsEntityMark(mark)) only_numbers_ = false;
    describe();
  }

  bool Trust() {
    on_trust_ = true;
    return true;
  }

  template <typename T>
  void Maybe(std::string_view name, const auto& coding, std::optional<T>& maybe, bool present) {
    if (present) Field(name, coding, maybe.emplace());
  }

  void When(bool present, auto describe) {
    if (present) describe();
  }

  void Lenient(auto describe) { Lenient(1, describe); }
  void Lenient(size_t least, auto describe) {
    ExpectCanonical(in_.remaining() >= least, "a field that every writer sends is missing");
    When(in_.remaining() >= least, describe);
  }

  void Absent(auto& value, auto fallback) {
    if (in_.remaining() == 0) value = fallback;
  }

  void Section(size_t least, auto describe) {
    if (in_.remaining() < least) return;
    const bool has_content = describe();
    tail_to_excuse_filler_ = has_content ? 0 : least;
  }

  void Recurse(auto describe) {
    ++depth_;
    if (depth_ > kMaxNesting) {
      in_.Reject("nested deeper than the limit of 512 levels");
    } else if (!in_.failed()) {
      describe();
    }
    --depth_;
  }

  void Derived(std::string_view /*name*/, const auto& /*coding*/, auto& /*value*/) {}
  void Computed(std::string_view /*name*/, auto /*show*/) {}

  template <typename T>
  [[nodiscard]] List<T> Allocate(List<T>& list, size_t count) {
    list = arena_.NewList<T>(count);
    CountValues(count);
    return list;
  }

  void Require(bool holds, std::string_view cause) {
    if (!holds) in_.Reject(cause);
  }

  void ExpectCanonical(bool holds, std::string_view cause) {
    if (!holds) in_.NoteNonCanonical(cause);
  }

  void TreatRestAsOpaque(std::string_view cause) { in_.TreatRestAsOpaque(cause); }

  // Call after Describe. A section without content is written only to make room for what follows.
  void Finish() {
    ExpectCanonical(in_.remaining() >= tail_to_excuse_filler_,
                    "the last section holds only filler");
  }

  // Every item takes at least a byte, so a false count fails before anything is allocated.
  bool AllowItems(size_t count) { return in_.ExpectItems(count) && CountItems(count); }

  // These two count towards the limits of one message. The first returns whether reading may go on.
  bool CountItems(size_t count) {
    items_ += count;
    if (items_ > kMaxListItems)
      in_.TreatRestAsOpaque("its lists are over the limit of 300000 items");
    return !in_.failed();
  }

  void CountValues(size_t count) {
    values_ += count;
    if (values_ > max_values_) [[unlikely]] {
      StopAtMaxValues();
    }
  }

  // Lowers the limit of CountValues.
  void LimitValues(size_t most) { max_values_ = most; }

  // Returns whether the list is over. It also is when the bytes are, and that is a failure.
  bool TakeEnd(uint8_t end) {
    if (in_.remaining() == 0) [[unlikely]] {
      MissEnd(end);
      return true;
    }
    if (in_.rest()[0] != end) return false;
    in_.Take(1);
    return true;
  }

  // Adds an id to entities(). The first that is marked as kEntity becomes the subject.
  void NoteEntity(EntityId id, Mark mark) {
    if (in_.failed()) return;
    if (mark == Mark::kEntity)
      subject_index_ = std::min<uint32_t>(subject_index_, entities_.size());
    arena_.Append(entities_) = id;
  }

  ByteReader& in() { return in_; }
  Arena& arena() { return arena_; }
  // What the marks have shown so far. These fill the members of Message that have the same names.
  List<EntityId> entities() const { return entities_; }
  uint32_t subject_index() const { return subject_index_; }
  List<ByteView> nested() const { return nested_; }  // The fields that are marked as kMessage.
  bool only_numbers() const { return only_numbers_; }

  // Whether it has met a layout that is taken on trust. All that follows one may be out of step.
  bool on_trust() const { return on_trust_; }

 private:
  [[gnu::cold, gnu::noinline]] void StopAtMaxValues() {
    in_.TreatRestAsOpaque(fmt::format("it is over the limit of {} fields", max_values_));
  }

  [[gnu::cold, gnu::noinline]] void MissEnd(uint8_t end) {
    in_.RunOutBefore(fmt::format("the list lacks the 0x{:02x} that ends it", end));
  }

  ByteReader in_;
  Arena& arena_;
  List<EntityId> entities_;
  List<ByteView> nested_;
  size_t items_ = 0;
  size_t values_ = 0;
  size_t max_values_ = kMaxValues;
  // If the last section held only filler: how many bytes must follow for a writer to have sent it.
  size_t tail_to_excuse_filler_ = 0;
  uint32_t subject_index_ = UINT32_MAX;
  int depth_ = 0;
  bool only_numbers_ = true;
  bool on_trust_;
};

}  // namespace wiretape
