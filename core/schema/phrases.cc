#include "core/schema/phrases.h"

#include <array>
#include <cmath>
#include <optional>

#include "core/base/text.h"
#include "core/record/record.h"
#include "core/schema/integers.h"

namespace wiretape::schema {

void Phrases::SkipEmptyLines() {
  while (IsAt(Token::Kind::kEndOfLine)) tokens.Take();
}

Word Phrases::Expect(Token::Kind kind, std::string_view what) {
  const Word word = tokens.Peek().word;
  if (IsAt(kind)) return tokens.Take().word;
  tokens.ReportExpected(what);
  return word;
}

bool Phrases::Choice(std::string_view first, std::string_view second) {
  if (tokens.Accept(first)) return true;
  if (!tokens.Accept(second))
    tokens.ReportExpected(fmt::format("{} or {}", first, second), std::array{first, second});
  return false;
}

int64_t Phrases::MagnitudeOf(Word word) {
  const std::optional<int64_t> size = word.starts_with("0x")
                                          ? ParseNumber<int64_t>(word.substr(2), 16)
                                          : ParseNumber<int64_t>(word);
  if (!size) mistake.Report(word, "{} is not a number of at most 63 bits", Quoted(word));
  return size.value_or(0);
}

int64_t Phrases::Number(std::string_view what, int64_t least, int64_t most) {
  const bool is_negative = tokens.Accept("-");
  const Word word = Expect(Token::Kind::kNumber, what);
  const int64_t number = is_negative ? -MagnitudeOf(word) : MagnitudeOf(word);
  if (number >= least && number <= most) return number;
  mistake.Report(word, "{} must be from {} to {}, and is {}", what, least, most, number);
  return least;
}

Literal Phrases::NumberOrRange(std::string_view what) {
  Literal literal{Literal::Kind::kNumber, tokens.Peek().word};
  literal.first = Number(what);
  literal.last = tokens.Accept("..") ? Number("the end of a range", literal.first) : literal.first;
  return literal;
}

Literal Phrases::AnyLiteral(std::string_view what) {
  if (IsAt(Token::Kind::kText)) return {Literal::Kind::kText, tokens.Take().word};
  if (IsAt(Token::Kind::kName)) return {Literal::Kind::kName, tokens.Take().word};
  return NumberOrRange(what);
}

DefaultSyntax Phrases::WholeOrReal(std::string_view what) {
  DefaultSyntax number{.literal = {Literal::Kind::kNumber, tokens.Peek().word}};
  const int sign = tokens.Accept("-") ? -1 : 1;
  const int64_t whole = Number(what, 0);
  number.literal.first = sign * whole;
  number.real.numerator = static_cast<double>(whole);
  if (tokens.Accept(".")) {
    constexpr size_t kMostPlaces = 18;
    const Word places = Expect(Token::Kind::kNumber, "the digits after the point");
    const std::optional<int64_t> digits = ParseNumber<int64_t>(places);
    if (!digits || places.size() > kMostPlaces) {
      mistake.Report(places, "{} is not up to {} decimal places", Quoted(places), kMostPlaces);
      return number;
    }
    number.real.denominator = std::pow(10.0, static_cast<double>(places.size()));
    number.real.numerator *= number.real.denominator;
    number.real.numerator += static_cast<double>(*digits);
    number.is_whole = false;
  }
  if (tokens.Accept("/")) {
    number.real.denominator *= static_cast<double>(Number("a divisor", 1));
    number.is_whole = false;
  }
  number.real.numerator *= sign;
  return number;
}

DefaultSyntax Phrases::Default() {
  constexpr std::string_view kWhat = "a default value";
  if (IsAt(Token::Kind::kText) || IsAt(Token::Kind::kName)) return {.literal = AnyLiteral(kWhat)};
  return WholeOrReal(kWhat);
}

Buffer Phrases::Bytes(std::string_view what) {
  const bool is_text = IsAt(Token::Kind::kText);
  const Word word = is_text ? tokens.Take().word : Expect(Token::Kind::kNumber, what);
  Buffer bytes = is_text ? ToBuffer(AsBytes(word)) : FromHex(word).value_or(Buffer());
  if (bytes.empty() || (!is_text && !word.starts_with("0x")))
    mistake.Report(word, "{} is not whole bytes in hex, such as 0xffff", Quoted(word));
  return bytes;
}

Path Phrases::FieldPath() {
  Path path;
  do path.push_back(Name("the name of an earlier field"));
  while (tokens.Accept("."));
  return path;
}

LengthSyntax Phrases::Length() {
  if (IsAt(Token::Kind::kNumber))
    return {.bound = Bound::kFixed, .number = Number("a length", 0, kMaxRecordBytes)};
  if (tokens.Accept("rest")) return {.bound = Bound::kRest};
  if (tokens.Accept("padded"))
    return {.bound = Bound::kPadded, .number = Number("a length", 1, kMaxRecordBytes)};
  if (tokens.Accept("until"))
    return {.bound = Bound::kUntil, .number = Number("the byte that ends it", 0, 0xff)};
  if (tokens.Accept("while")) return {.bound = Bound::kWhile, .path = FieldPath()};
  if (tokens.Accept("up")) {
    tokens.Expect("to", "after \"up\"");
    return {.bound = Bound::kUpTo, .path = FieldPath()};
  }

  constexpr auto kLargest = static_cast<int64_t>(kMaxRecordBytes);
  LengthSyntax length{.bound = Bound::kField, .path = FieldPath()};
  if (length.path.size() == 1 && IntegerNamed(length.path[0], byte_order))
    length.bound = Bound::kPrefix;
  if (tokens.Accept("*")) length.factor = Number("a factor", 1, kLargest);
  if (tokens.Accept("+") || tokens.IsAt("-"))
    length.number = Number("a number", -kLargest, kLargest);
  return length;
}

}  // namespace wiretape::schema
