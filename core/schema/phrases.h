// The small constructs that all parts of the grammar share: names, numbers and lengths.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/schema/lexer.h"
#include "core/schema/syntax.h"

namespace wiretape::schema {

constexpr int kMaxVersion = 65'535;

// Each function is named for what it reads. If something else is there, it reports that `what` was
// expected, and returns a harmless stand-in.
class Phrases {
 public:
  Phrases(std::string_view text, FirstMistake& first_mistake)
      : tokens(text, first_mistake), mistake(first_mistake) {}

  bool IsAt(Token::Kind kind) const { return tokens.Peek().kind == kind; }
  void SkipEmptyLines();

  Word Expect(Token::Kind kind, std::string_view what);
  Word Name(std::string_view what) { return Expect(Token::Kind::kName, what); }
  // Returns whether it is the first of the two.
  bool Choice(std::string_view first, std::string_view second);

  int64_t Number(std::string_view what, int64_t least = INT64_MIN, int64_t most = INT64_MAX);
  int Version() { return static_cast<int>(Number("a version", 1, kMaxVersion)); }
  Literal NumberOrRange(std::string_view what);
  Literal AnyLiteral(std::string_view what);
  Fraction Real(std::string_view what) { return WholeOrReal(what).real; }
  DefaultSyntax Default();
  // Hex such as 0xffff, or a text in quotes. There is at least one byte.
  Buffer Bytes(std::string_view what);

  Path FieldPath();
  // Any bound. The compiler says which a type may have.
  LengthSyntax Length();

  Lexer tokens;
  FirstMistake& mistake;
  std::endian byte_order = std::endian::big;

 private:
  DefaultSyntax WholeOrReal(std::string_view what);
  int64_t MagnitudeOf(Word word);
};

}  // namespace wiretape::schema
