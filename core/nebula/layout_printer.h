// Spells out the bytes of a message, in the notation of docs/nebula-bytes.md.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/function_ref.h"
#include "core/nebula/codings.h"
#include "core/wire/describe.h"

namespace wiretape::nebula {

// What the notation calls a leaf coding. Nebula's own codings say that themselves.
template <typename Coding>
struct Spelling {
  static std::string Of() { return std::string(Coding::kSpelling); }
};

template <typename T>
struct Spelling<Fixed<T>> {
  static std::string Of() {
    const char integer = std::is_signed_v<T> ? 'i' : 'u';
    return fmt::format("{}{}", std::floating_point<T> ? 'f' : integer, 8 * sizeof(T));
  }
};

template <>
struct Spelling<Boolean> {
  static std::string Of() { return "bool"; }
};

template <>
struct Spelling<Rest> {
  static std::string Of() { return "all the bytes that remain"; }
};

template <typename Length>
struct Spelling<Blob<Length>> {
  static std::string Of() { return Spelling<Length>::Of() + " length, then that many bytes"; }
};

template <typename Item, size_t kCount>
struct Spelling<Repeat<Item, kCount>> {
  static std::string Of() { return fmt::format("{} x {}", kCount, Spelling<Item>::Of()); }
};

template <typename Count>
struct Spelling<Size<Count>> {
  static std::string Of() { return Spelling<Count>::Of() + " count, then for each:"; }
};

template <Mark kMark, typename Coding>
struct Spelling<Marked<kMark, Coding>> : Spelling<Coding> {};

// Runs a Describe function as Reader and Writer do, but takes every branch, and prints a line for
// each field. describe.h says what each call means.
class LayoutPrinter {
 public:
  using Action = FunctionRef<void()>;

  explicit LayoutPrinter(int version) : version_(version) {}

  const std::string& text() const { return text_; }

  template <typename Coding, typename T>
  void Field(std::string_view name, const Coding& coding, T& value) {
    if constexpr (requires { typename Coding::Type; }) {
      PrintField(name, Spelling<Coding>::Of() + DefaultOf(value));
    } else {
      coding.Visit(*this, name, value);
    }
  }

  template <typename Coding>
  void Framing(std::string_view name, const Coding& /*coding*/, auto& /*value*/) {
    PrintField(name, Spelling<Coding>::Of());
  }

  template <typename T>
  void Items(std::string_view /*name*/, const auto& coding, List<T>& /*list*/, size_t /*count*/) {
    T item{};
    Indent([&] { Field("", coding, item); });
  }

  // Each such field follows a flag that is named for it.
  template <typename T>
  void Maybe(std::string_view name, const auto& coding, std::optional<T>& maybe, bool /*present*/) {
    PrintConditional(fmt::format("has_{}", name), [&] { Field(name, coding, maybe.emplace()); });
  }

  void Derived(std::string_view name, const auto& /*coding*/, auto& /*value*/) {
    PrintField(name, "no bytes of its own");
  }

  void Computed(std::string_view name, auto /*show*/) { PrintField(name, "no bytes; computed"); }
  void Absent(auto& /*value*/, auto /*fallback*/) {}
  void Require(bool /*holds*/, std::string_view /*cause*/) {}
  void ExpectCanonical(bool /*holds*/, std::string_view /*cause*/) {}
  void TreatRestAsOpaque(std::string_view /*cause*/) {}
  bool from_client() const { return false; }
  bool Since(int version) const { return version_ >= version; }

  void Object(std::string_view name, Action describe);
  void Tuple(std::string_view name, Action describe) { Object(name, describe); }
  void Lenient(Action describe) { Lenient(1, describe); }
  void Lenient(size_t least, Action describe);
  void Section(size_t least, FunctionRef<bool()> describe);
  void PrintConditional(std::string_view condition, Action describe);

 private:
  template <typename T>
  static std::string DefaultOf(const T& value) {
    if constexpr (std::floating_point<T>) {
      if (value != 0) return fmt::format(", {} if absent", value);
    }
    return "";
  }

  void PrintLine(std::string_view line);
  void PrintField(std::string_view name, std::string_view spelling);
  void Indent(Action describe);

  int version_;
  size_t depth_ = 1;
  std::string text_;
};

// The lines for a message whose struct is `Body`, without its id.
template <typename Body>
std::string PrintLayoutOf(int version) {
  LayoutPrinter printer(version);
  Body body;
  Describe(printer, body);
  return printer.text();
}

}  // namespace wiretape::nebula
