#include "core/schema/lexer.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/base/near_miss.h"
#include "core/base/text.h"

namespace wiretape::schema {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kShortSymbols = "{}[]():;,.=<>?@*+-/";
constexpr auto kLongSymbols =
    std::to_array<std::string_view>({"...", "..", "==", "!=", "<=", ">="});

// A name or a text is copied for each value that has it, so its length bounds memory.
constexpr size_t kLongestWord = 128;

// What people write who know another language, and what to write in its place.
constexpr auto kAdvice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"/", "a comment starts with #"},
    {"[", "a list is written [u8; 4]"},
    {"and", "put one conditional field inside another, since conditions have only \"or\""},
    {"be", "join it to the type, as in u16be"},
    {"le", "join it to the type, as in u16le"},
    {"enum", "write: type NAME = enum u8 { ... }"},
    {"struct", "write: type NAME { ... }"},
    {"if", "it follows the field's name, as in: x if y: u8"},
    {"since", "it follows the name, as in: x since 2: u8"},
    {"until", "it follows the name, as in: x until 2: u8"},
});

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsWordCharacter(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

}  // namespace

Lexer::Lexer(std::string_view text, FirstMistake& mistake) : rest_(text), mistake_(mistake) {
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  next_ = Scan();
}

Token Lexer::Take() { return std::exchange(next_, Scan()); }

bool Lexer::IsAt(std::string_view word) const {
  return next_.kind != Token::Kind::kText && next_.word == word;
}

bool Lexer::Accept(std::string_view word) {
  if (!IsAt(word)) return false;
  Take();
  return true;
}

void Lexer::Expect(std::string_view word, std::string_view purpose) {
  if (!Accept(word)) ReportExpected(fmt::format("\"{}\" {}", word, purpose));
}

void Lexer::ReportExpected(std::string_view what, std::span<const std::string_view> keywords) {
  std::string found = Quoted(next_.word);
  if (next_.kind == Token::Kind::kEndOfLine) found = "the end of the line";
  if (next_.kind == Token::Kind::kEndOfFile) found = "the end of the file";
  std::string advice = DidYouMean(next_.word, keywords);
  for (const auto& [word, instead] : kAdvice) {
    if (IsAt(word)) advice = fmt::format("; {}", instead);
  }
  if (next_.kind == Token::Kind::kEndOfLine && Trim(rest_).starts_with('{'))
    advice = "; a \"{\" must be on the same line";
  mistake_.Report(next_.word, "expected {}, and found {}{}", what, found, advice);
  Take();
}

void Lexer::SkipBlanks() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
}

Token Lexer::Cut(Token::Kind kind, size_t size) {
  const Token token{kind, rest_.substr(0, size)};
  if (size > kLongestWord)
    mistake_.Report(token.word, "it is over the limit of {} letters", kLongestWord);
  rest_.remove_prefix(size);
  return token;
}

Token Lexer::Scan() {
  SkipBlanks();
  if (rest_.empty() || mistake_.found()) return Cut(Token::Kind::kEndOfFile, 0);
  const char first = rest_.front();
  if (first == '\n') return Cut(Token::Kind::kEndOfLine, 1);
  if (IsWordCharacter(first)) {
    const size_t size = std::ranges::find_if_not(rest_, IsWordCharacter) - rest_.begin();
    return Cut(IsDigit(first) ? Token::Kind::kNumber : Token::Kind::kName, size);
  }
  if (first == '"') {
    const size_t close = rest_.find_first_of("\"\n", 1);
    if (close == rest_.npos || rest_[close] != '"') {
      mistake_.Report(rest_, "this quote is not closed on its line");
      return Scan();
    }
    const Word quoted = Cut(Token::Kind::kText, close + 1).word;
    return {Token::Kind::kText, quoted.substr(1, quoted.size() - 2)};
  }
  for (const std::string_view symbol : kLongSymbols) {
    if (rest_.starts_with(symbol)) return Cut(Token::Kind::kSymbol, symbol.size());
  }
  if (kShortSymbols.contains(first)) return Cut(Token::Kind::kSymbol, 1);

  std::string_view after = rest_;
  TakeCharacter(after);
  mistake_.Report(rest_, "the character {} has no meaning here",
                  Quoted(rest_.substr(0, rest_.size() - after.size())));
  return Scan();
}

}  // namespace wiretape::schema
