// Runs a Describe function through virtual calls, so that a new job over all layouts is one
// ordinary class and costs no compile time per message. describe.h says what each call means.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/value/spelling.h"
#include "core/value/value.h"
#include "core/wire/byte_reader.h"
#include "core/wire/byte_writer.h"
#include "core/wire/describe.h"
#include "core/wire/leaf_numbers.h"

namespace wiretape {

// One leaf field of a struct, with its coding. It lasts only for the call that it is passed to.
class AnyLeaf {
 public:
  virtual Mark mark() const = 0;
  virtual ContentKind content_kind() const = 0;
  // The text or the blob, without its length. Empty for numbers.
  virtual ByteView content() const = 0;
  virtual LeafNumbers numbers() const = 0;
  // Read and Load set the field, from the wire and from JSON. Write and Show give it in those
  // forms.
  virtual void Read(ByteReader& in) const = 0;
  virtual void Write(ByteWriter& out) const = 0;
  virtual Value Show() const = 0;
  virtual void Show(JsonWriter& json) const = 0;
  virtual Status Load(const Value& value, Arena& arena) const = 0;

 protected:
  ~AnyLeaf() = default;
};

// One list of a struct, whatever its items are. It lasts only for the call that it is passed to.
struct AnyList {
  size_t size;                           // Before any call of `append`.
  FunctionRef<void(Arena&)> append;      // Adds a default item.
  FunctionRef<void(size_t)> visit_item;  // Runs the visitor over the item at an index.
};

// The base of every job over a layout but plain reading and writing. A job overrides VisitLeaf and
// VisitItems, and those other calls that it cares about; by default each just describes what is
// inside it. What it adds to the struct lives in the arena.
class Visitor : public IoBase<Visitor> {
 public:
  using Action = FunctionRef<void()>;

  Visitor(Context context, Arena& arena) : IoBase(context), arena_(arena) {}
  virtual ~Visitor() = default;

  template <typename Coding, typename T>
  void Leaf(std::string_view name, const Coding& coding, T& value) {
    VisitLeaf(name, LeafOf<Coding, T>(coding, value, mark_));
  }

  template <typename Coding, typename T>
  void Framing(std::string_view name, const Coding& coding, T& value) {
    VisitFraming(name, [&](ByteReader& in) { value = coding.Read(in); });
  }

  template <typename Coding, typename T>
  void Derived(std::string_view name, const Coding& coding, T& value) {
    When(false, [&] { Field(name, coding, value); });
  }

  void Lenient(Action describe) { VisitLenient(1, describe); }
  void Lenient(size_t least, Action describe) { VisitLenient(least, describe); }

  void Absent(auto& value, auto fallback) {
    if (HasReadAll()) value = fallback;
  }

  template <typename T>
  void Items(std::string_view name, const auto& coding, List<T>& list, size_t count) {
    VisitList(name, coding, list, {.count = count});
  }

  template <typename T>
  void ItemsUntil(std::string_view name, const auto& coding, List<T>& list, uint8_t end) {
    VisitList(name, coding, list, {.end = end});
  }

  template <typename T>
  void ItemsWhile(std::string_view name, const auto& coding, List<T>& list, auto more) {
    const auto continues = [&] { return list.empty() || more(list[list.size() - 1]); };
    VisitList(name, coding, list, {.continues = FunctionRef<bool()>(continues)});
  }

  // Items up to the end of the bytes.
  template <typename T>
  void ItemsToTheEnd(std::string_view name, const auto& coding, List<T>& list) {
    const auto continues = [&] { return !HasReadAll(); };
    VisitList(name, coding, list, {.continues = FunctionRef<bool()>(continues)});
  }

  bool Present(std::string_view name, bool present) { return VisitMaybe(name, present); }

  void Sized(std::string_view name, const auto& coding, Action describe) {
    size_t size = 0;
    Framing(name, coding, size);
    VisitWithin(size, describe);
  }

  void Marked(Mark mark, Action describe) {
    const Mark outer = mark_;
    // Text and blobs inside a secret are never less than secret.
    if (outer != Mark::kSecret || mark != Mark::kPublic) mark_ = mark;
    describe();
    mark_ = outer;
  }

  // `describe` visits a leaf for which the layout knows these values: its names, or those that
  // decide what follows.
  void WithKnownValues(std::span<const Value> values, Action describe) {
    const std::span<const Value> outer = std::exchange(known_values_, values);
    describe();
    known_values_ = outer;
  }

  // Gives a hint to each leaf that `describe` visits.
  void Hinted(Hint hint, Action describe) {
    const Hint outer = std::exchange(hint_, hint);
    describe();
    hint_ = outer;
  }

  // The names of an enum's values or of the bits of flags.
  struct Names {
    std::span<const NamedNumber> entries;
    bool are_of_bits = false;
  };

  // `describe` visits one leaf, which has these names.
  void WithNames(Names names, Action describe) {
    names_ = names;
    describe();
    names_ = {};
  }

  // Counts fields that take no bytes towards the limit of one message.
  void CountValues(size_t count) { OnAllocate(count); }

  template <typename T>
  void Maybe(std::string_view name, const auto& coding, std::optional<T>& maybe, bool present) {
    if (!VisitMaybe(name, present)) return;
    if (!maybe) maybe.emplace();
    Field(name, coding, *maybe);
  }

  template <typename T>
  [[nodiscard]] List<T> Allocate(List<T>& list, size_t count) {
    const List<T> items = list.empty() ? arena_.NewList<T>(count) : list;
    if (FillsStruct()) list = items;
    OnAllocate(count);
    return items;
  }

  virtual void Object(std::string_view /*name*/, Action describe) { describe(); }
  virtual void Tuple(std::string_view /*name*/, Action describe) { describe(); }
  virtual void When(bool /*present*/, Action describe) { describe(); }
  virtual void Section(size_t /*least*/, FunctionRef<bool()> describe) { describe(); }
  virtual void Recurse(Action describe) { describe(); }
  virtual void Computed(std::string_view /*name*/, FunctionRef<Value()> /*show*/) {}
  virtual bool Trust() { return true; }
  virtual void Require(bool /*holds*/, std::string_view /*cause*/) {}
  virtual void ExpectCanonical(bool /*holds*/, std::string_view /*cause*/) {}
  virtual void TreatRestAsOpaque(std::string_view /*cause*/) {}

  // For a layout whose JSON has null in place of the empty value just described.
  virtual void ShowLastAsNull() {}

 protected:
  // How the wire bounds a list: by `continues` or `end` if one is set, and else by `count`.
  struct Extent {
    size_t count = 0;
    std::optional<uint8_t> end;
    std::optional<FunctionRef<bool()>> continues;  // Whether the items so far call for another.
  };

  virtual void VisitLeaf(std::string_view name, const AnyLeaf& leaf) = 0;
  virtual void VisitFraming(std::string_view /*name*/, FunctionRef<void(ByteReader&)> /*read*/) {}
  virtual void VisitItems(std::string_view name, const AnyList& list, Extent extent) = 0;

  virtual void VisitLenient(size_t /*least*/, Action describe) { describe(); }
  virtual void VisitWithin(size_t /*size*/, Action describe) { describe(); }

  // Whether the job reads bytes, and none remain.
  virtual bool HasReadAll() const { return false; }

  // False for a job that only looks at a struct, which must then not come to point into its arena.
  virtual bool FillsStruct() const { return true; }

  virtual void OnAllocate(size_t /*count*/) {}

  // Returns whether the value is there.
  virtual bool VisitMaybe(std::string_view /*name*/, bool present) { return present; }

  // Those of the innermost WithKnownValues, or none.
  std::span<const Value> known_values() const { return known_values_; }
  // Whether the leaf is text that is one of those. It then steers the rest, and is no one's words.
  bool IsKeyword(const AnyLeaf& leaf) const {
    return !known_values_.empty() && leaf.content_kind() == ContentKind::kUtf8 &&
           std::ranges::count(known_values_, leaf.Show()) > 0;
  }
  Hint hint() const { return hint_; }
  Names names() const { return names_; }

  Arena& arena_;

 private:
  Mark mark_ = Mark::kNone;
  Hint hint_ = Hint::kNone;
  std::span<const Value> known_values_;
  Names names_;

  template <typename Coding, typename T>
  class LeafOf final : public AnyLeaf {
   public:
    using Type = typename Coding::Type;

    LeafOf(const Coding& coding, T& value, Mark outer_mark)
        : coding_(coding), value_(value), outer_mark_(outer_mark) {}

    Mark mark() const override {
      return MarkOf<Coding>() != Mark::kNone ? MarkOf<Coding>() : outer_mark_;
    }
    ContentKind content_kind() const override { return ContentKindOf<Coding>(); }

    ByteView content() const override {
      if constexpr (ContentKindOf<Coding>() == ContentKind::kNumbers) {
        return {};
      } else if constexpr (std::is_same_v<Type, ByteView>) {
        return value_;
      } else {
        return AsBytes(std::optional<std::string_view>(value_).value_or(""));
      }
    }

    LeafNumbers numbers() const override {
      if constexpr (requires { &Coding::Numbers; }) {
        return coding_.Numbers(static_cast<Type>(value_));
      } else {
        return NumbersOf(static_cast<Type>(value_));
      }
    }

    void Read(ByteReader& in) const override { Assign(coding_.Read(in)); }
    void Write(ByteWriter& out) const override { coding_.Write(out, static_cast<Type>(value_)); }

    Value Show() const override {
      if constexpr (requires { &Coding::Show; }) {
        return coding_.Show(static_cast<Type>(value_));
      } else {
        return ToValue(static_cast<Type>(value_));
      }
    }

    void Show(JsonWriter& json) const override {
      if constexpr (requires { &Coding::Spell; }) {
        coding_.Spell(static_cast<Type>(value_), json);
      } else if constexpr (requires { &Coding::Show; }) {
        json.Write(Show());
      } else {
        Spell(static_cast<Type>(value_), json);
      }
    }

    Status Load(const Value& value, Arena& arena) const override {
      Type loaded{};
      Status status;
      if constexpr (requires { &Coding::Load; }) {
        status = coding_.Load(value, loaded, arena);
      } else {
        status = FromValue(value, loaded, arena);
      }
      if (status) Assign(loaded);
      return status;
    }

   private:
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): i8 is a number here.
    void Assign(const Type& value) const { value_ = value; }

    const Coding& coding_;
    T& value_;
    Mark outer_mark_;
  };

  template <typename T>
  void VisitList(std::string_view name, const auto& coding, List<T>& list, Extent extent) {
    VisitItems(name,
               {list.size(), [&](Arena& arena) { arena.Append(list); },
                [&](size_t index) { Field("", coding, list[index]); }},
               extent);
  }
};

}  // namespace wiretape
