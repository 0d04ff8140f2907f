// clang-format off
// A layout is written once, as a function that names each field in wire order:
//
//   template <typename Io>
//   void Describe(Io& io, Forget& m) {
//     io.Field("net_id", kNetId, m.net_id);
//     if (io.Since(20)) io.Field("epoch", kU32, m.epoch);
//   }
//
// `Io` is Reader or Writer, which are inlined for speed, or Visitor, behind which stand the slower
// jobs: fields and offsets, loading from JSON, generating cases. Each of the three offers:
//
//   Field(name, coding, value)     one field; codings.h has the codings
//   Object(name, describe)         a group of named fields
//   Tuple(name, describe)          a group of unnamed ones, shown as a list
//   Framing(name, coding, value)   a count or a flag: on the wire, but not among the fields
//   Items(name, coding, list, n)   n items
//   ItemsUntil(name, coding, list, end)   items up to the byte `end`
//   ItemsWhile(name, coding, list, more)  one item, and another for as long as more(item) holds
//   Maybe(name, coding, optional, present)
//   Present(name, present)         the same for any storage: returns whether to describe the value
//   Sized(name, coding, describe)  a length in bytes, then fields that must use it up
//   When(present, describe)        fields that read as their defaults if not present
//   Lenient(describe)              last fields that writers always send and readers can do without
//   Lenient(least, describe)       the same, if they are read only when `least` bytes remain
//   Section(least, describe)       last fields that are read if `least` bytes remain. `describe`
//                                  returns whether they have content; a writer stops after the last
//                                  section that has
//   Absent(value, fallback)        before Lenient, for a default that depends on earlier fields
//   Recurse(describe)              one more level of a recursive layout
//   Derived(name, value)           a field with no bytes of its own
//   Computed(name, show)           a value that is only shown
//   Allocate(list, n)              returns the items to describe: the list's, or n default ones if
//                                  it is empty. Only a job that fills the struct stores them there
//   Marked(mark, describe)         gives a mark to each leaf inside that has none of its own
//   Trust()                        what follows is taken on trust; returns whether to go on
//   Require(holds, cause)          otherwise the message is malformed
//   ExpectCanonical(holds, cause)  otherwise the message is non-canonical
//   TreatRestAsOpaque(cause)       the layout ends here, and the message is opaque
// clang-format on
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>

#include "core/base/bytes.h"

namespace wiretape {

// A message is opaque beyond either of the first two limits, and malformed beyond the third.
constexpr size_t kMaxListItems = 300'000;  // In all the lists of one message.
constexpr size_t kMaxValues = 4'000'000;   // The fields of those items, and all others.
constexpr int kMaxNesting = 512;

// An entity's id. A signed one is kept as its two's complement.
using EntityId = uint64_t;

// The state of a connection, in protocols whose ids depend on it.
enum class Phase : uint8_t { kPlay, kHandshaking, kStatus, kLogin, kConfiguration };

// What, beside its bytes, decides how a message is read.
struct Context {
  int version = 0;  // 0 if unknown.
  bool from_client = false;
  Phase phase = Phase::kPlay;

  // The traffic is of another version than this one, so every layout is taken on trust.
  bool is_borrowed = false;

  bool is_redacted = false;  // The first release's `redact` wrote the traffic.

  // The same context in another version.
  Context At(int other_version) const {
    Context other = *this;
    other.version = other_version;
    return other;
  }
};

// Both ends are included.
struct VersionRange {
  int first = 0;
  int last = std::numeric_limits<int>::max();

  bool Contains(int version) const { return version >= first && version <= last; }
};

// What a field means to code that knows no protocol.
enum class Mark : uint8_t {
  kNone,
  kEntity,         // The id of an entity that the message is about.
  kRelatedEntity,  // The id of one that it only refers to, such as a vehicle or a target.
  kMessage,        // A whole message inside this one.
  kSecret,  // A credential, or something that may hold one. It is blanked when a trace is written.
  kPersonal,  // A number that redaction removes, as it does all text and blobs.
  kPublic,    // Text or a blob that redaction keeps.
};

// What a field means to a comparison. It may have a Mark too.
enum class Hint : uint8_t {
  kNone,
  kIncidental,  // It differs from run to run.
  kReserved,    // No reader heeds it, so a later version may put something else in its place.
  kKind,        // What sort of entity a spawn creates.
};

// A value of an enum, or a bit of flags.
struct NamedNumber {
  int64_t number;
  std::string_view name;
};

constexpr bool IsEntityMark(Mark mark) {
  return mark == Mark::kEntity || mark == Mark::kRelatedEntity;
}

// The mark that MarkAs gave the coding, if any.
template <typename Coding>
constexpr Mark MarkOf() {
  if constexpr (requires { Coding::kMark; }) return Coding::kMark;
  return Mark::kNone;
}

// What a leaf's value is made of, for code that looks for what people wrote.
enum class ContentKind : uint8_t { kNumbers, kUtf8, kUtf16, kBytes, kUuid };

// The kind that a leaf coding states, or else the one that its Type suggests.
template <typename Coding>
constexpr ContentKind ContentKindOf() {
  using Type = typename Coding::Type;
  if constexpr (requires { Coding::kContentKind; }) return Coding::kContentKind;
  if constexpr (std::is_same_v<Type, ByteView>) return ContentKind::kBytes;
  return std::is_convertible_v<Type, std::optional<std::string_view>> ? ContentKind::kUtf8
                                                                      : ContentKind::kNumbers;
}

// What Reader, Writer and Visitor share.
template <typename Io>
class IoBase {
  friend Io;
  explicit IoBase(Context context) : context_(context) {}

 public:
  template <typename Coding, typename T>
  [[gnu::always_inline]] void Field(std::string_view name, const Coding& coding, T& value) {
    Io& io = static_cast<Io&>(*this);
    if constexpr (requires { typename Coding::Type; }) {
      io.Leaf(name, coding, value);
    } else {
      coding.Visit(io, name, value);
    }
  }

  // Whether the message is of this version or a later one. The answer narrows same_layout().
  bool Since(int version) {
    if (context_.version >= version) {
      same_layout_.first = std::max(same_layout_.first, version);
      return true;
    }
    same_layout_.last = std::min(same_layout_.last, version - 1);
    return false;
  }

  // For looking up tables. Prefer Since: after this call, no other version counts as the same
  // layout.
  int version() {
    same_layout_ = {context_.version, context_.version};
    return context_.version;
  }

  // The version, only for wording a problem. The layout must not depend on it.
  int version_for_wording() const { return context_.version; }

  bool from_client() const { return context_.from_client; }

  // The versions that would have answered every question so far in the same way.
  VersionRange same_layout() const { return same_layout_; }

 private:
  Context context_;
  VersionRange same_layout_;
};

}  // namespace wiretape
