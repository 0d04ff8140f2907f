// Splits the text of a schema into tokens.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/schema/mistake.h"

namespace wiretape::schema {

// One word or symbol. Line ends are tokens too, since they end fields.
struct Token {
  enum class Kind : uint8_t { kName, kNumber, kText, kSymbol, kEndOfLine, kEndOfFile };

  Kind kind = Kind::kEndOfFile;
  Word word;  // A text is without its quotes.
};

// Skips white space, comments and a byte-order mark. After a mistake, the file is at its end.
class Lexer {
 public:
  // The text must outlive the tokens.
  Lexer(std::string_view text, FirstMistake& mistake);

  const Token& Peek() const { return next_; }
  Token Take();

  // Takes the next token if it is this symbol, or this name without quotes.
  bool Accept(std::string_view word);
  bool IsAt(std::string_view word) const;

  // The same, but it is a mistake if the token is another. `purpose` completes "expected X".
  void Expect(std::string_view word, std::string_view purpose);

  // Reports that the next token is not `what`, such as "a type".
  // The error suggests any of `keywords` that the token nearly is.
  void ReportExpected(std::string_view what, std::span<const std::string_view> keywords = {});

 private:
  Token Scan();
  void SkipBlanks();
  Token Cut(Token::Kind kind, size_t size);

  std::string_view rest_;
  FirstMistake& mistake_;
  Token next_;
};

}  // namespace wiretape::schema
