// What a schema says, as it was written and for all versions at once. docs/schemas.md describes the
// language.
//
// Every word is a view into the text of its file, which is how an error finds its line and column.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/wire/bit_order.h"
#include "core/wire/describe.h"

namespace wiretape::schema {

using Word = std::string_view;

// A field, then any member or flag of it: `flags.has_x`.
using Path = std::vector<Word>;

// A name, a quoted text, a number, or the numbers from `first` to `last`.
struct Literal {
  enum class Kind : uint8_t { kName, kText, kNumber };

  Kind kind = Kind::kName;
  Word word;  // Without its quotes.
  int64_t first = 0;
  int64_t last = 0;
};

// A number such as 1.5 or 1/32. It is kept undivided, so that its multiples are rounded only once.
struct Fraction {
  double numerator = 0;
  double denominator = 1;

  double value() const { return numerator / denominator; }
};

// What follows the "=" after a field's type.
struct DefaultSyntax {
  Literal literal;  // Its number counts only if `is_whole`.
  Fraction real;    // If the literal is a number.
  bool is_whole = true;
};

enum class Relation : uint8_t { kEqual, kUnequal, kLess, kAtMost, kGreater, kAtLeast };

// `count > 0`. A bare `flag` is `flag != 0`, and `not flag` is `flag == 0`.
struct Comparison {
  Path subject;
  Relation relation = Relation::kUnequal;
  Literal operand;
};

// How a list, a text or a blob is bounded.
enum class Bound : uint8_t {
  kPrefix,  // `varint`, `u16 - 1`: a number in front of it.
  kFixed,   // `16`.
  kField,   // `width * 2 - 1`: by an earlier field.
  kUpTo,    // `up to count`: the same, but the message may end first.
  kUntil,   // `until 0xff`: a byte after its last item or character.
  kWhile,   // `while more`: a field of each item says whether another follows.
  kPadded,  // `padded 16`: a text is filled up with zeros to that size.
  kRest,    // By the end of the message.
};

// The bound of a list, a text or a blob, as it was written.
struct LengthSyntax {
  Bound bound = Bound::kPrefix;
  Path path;  // The field, or the prefix's type.
  int64_t factor = 1;
  int64_t number = 0;  // The fixed length, the end byte, or what is added.
};

// Whether a member is an optional section at the end of a message, and when writers send it.
enum class Section : uint8_t { kNone, kAlwaysSent, kSentUnlessDefault };

struct TypeSyntax;

// One line between braces: a field, a case, or an entry of an enum or of a table of ids.
struct MemberSyntax {
  std::vector<Literal> keys;  // Its name. A case may have several keys.
  VersionRange versions;
  std::vector<Comparison> condition;  // One of them must hold, if there are any.
  std::unique_ptr<TypeSyntax> type;   // Null for an entry, and for bits that have no names.
  std::optional<Literal> number;      // Of an entry, or the bits that a field takes.
  bool is_signed = false;
  std::optional<DefaultSyntax> initial;
  Section section = Section::kNone;
  Word section_keyword;
  std::vector<Word> marks;  // Of a field of bits.

  Word name() const { return keys.front().word; }
};

// In place of a field's name: the fields of its type join those around it.
constexpr Word kSpread = "...";

// A type as it was written. `kind` says which of the other members count.
struct TypeSyntax {
  enum class Kind : uint8_t {
    kName,
    kText,
    kBytes,
    kRecord,
    kTuple,
    kList,
    kEnum,
    kFlags,
    kBits,
    kMatch,
    kSized,
    kOptional,  // `T?`
    kOrBytes,   // `T or 0xff`
    kOrEnd,     // `T or end`
    kOpaque,
    kInvalid,
    kUtf16,
    kScaled,
    kQuantized,
    kConstant,
    kMessageLength,
    kStream,
    kAlign,
  };

  Kind kind = Kind::kName;
  Word word;  // Where it starts. Of kName the name, and of kOpaque and kInvalid the cause.
  std::endian byte_order = std::endian::big;  // That of its file.
  Word integer;                               // The integer type that it is made of, if any.
  Path subject;                               // Of a match, or the argument of a name.
  LengthSyntax length;
  Buffer sentinel;                           // Or the bytes of a constant.
  std::array<Fraction, 2> reals;             // The factor of kScaled, or the ends of kQuantized.
  BitOrder bit_order = BitOrder::kLowFirst;  // That of its file.
  std::vector<MemberSyntax> members;
  std::unique_ptr<TypeSyntax> inner;
  std::vector<Word> marks;
};

// A top-level statement that lays something out.
struct Statement {
  enum class Action : uint8_t { kDefine, kOverride, kMark };
  enum class Subject : uint8_t { kType, kMessage, kIds, kHeader, kPrefab, kMethod };

  Action action = Action::kDefine;
  Subject subject = Subject::kType;
  Word keyword;
  Path path;  // The name, and in an override or a mark the way to a field or a case. Empty for ids.
  Word parameter;
  VersionRange versions;
  std::vector<Word> senders;        // Roles. None means any.
  std::optional<bool> from_client;  // Nothing means both directions.
  std::optional<Phase> phase;       // Nothing means every phase.
  std::optional<Literal> id;
  std::vector<Word> marks;
  std::unique_ptr<TypeSyntax> type;  // Null for a mark. The members of ids are those of an enum.

  bool AppliesTo(Context context) const {
    return versions.Contains(context.version) &&
           from_client.value_or(context.from_client) == context.from_client &&
           phase.value_or(context.phase) == context.phase;
  }
};

// `framing tcp prefix u16`
struct FramingSyntax {
  enum class Kind : uint8_t { kTcp, kUdp, kLiteNetLib, kRakNet };

  Kind kind = Kind::kTcp;
  Word word;
  std::optional<LengthSyntax> prefix;
  std::endian byte_order = std::endian::big;
};

// `link client to server port 7777 magic "GM"`
struct LinkSyntax {
  Word dialer;
  Word listener;
  std::optional<Literal> ports;  // The listener's.
  Buffer magic;
};

// What a schema says of its protocol as a whole. What it leaves out is empty.
struct Declarations {
  Word protocol;
  Word extended;  // The built-in protocol whose blobs it lays out.
  std::vector<Word> roles;
  std::vector<Word> authorities;
  std::vector<std::vector<Literal>> compatible;  // In each, all versions read each other.
  std::optional<FramingSyntax> framing;
  std::vector<LinkSyntax> links;
  std::optional<int64_t> no_entity;
};

// All that one file says, in its order.
struct FileSyntax {
  std::vector<Word> imports;
  std::vector<int> versions;
  Declarations declarations;
  std::vector<Statement> statements;
};

}  // namespace wiretape::schema
