#include "core/schema/parser.h"

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/record/record.h"
#include "core/schema/integers.h"
#include "core/schema/lexer.h"

namespace wiretape::schema {
namespace {

using TypeKind = TypeSyntax::Kind;
using TypePointer = std::unique_ptr<TypeSyntax>;

constexpr auto kRelations = std::to_array<std::pair<std::string_view, Relation>>({
    {"==", Relation::kEqual},
    {"!=", Relation::kUnequal},
    {"<", Relation::kLess},
    {"<=", Relation::kAtMost},
    {">", Relation::kGreater},
    {">=", Relation::kAtLeast},
});

// Recursive descent, with a function for each construct. Each is named for what it returns.
class Parser {
 public:
  Parser(std::string_view text, FirstMistake& mistake)
      : tokens_(text, mistake), mistake_(mistake) {}

  FileSyntax File() {
    FileSyntax file;
    for (SkipEmptyLines(); !IsAt(Token::Kind::kEndOfFile) && !mistake_.found(); SkipEmptyLines()) {
      if (tokens_.Accept("import")) {
        file.imports.push_back(Expect(Token::Kind::kText, "a file's name in quotes"));
      } else if (tokens_.Accept("versions")) {
        do file.versions.push_back(Version());
        while (IsAt(Token::Kind::kNumber));
      } else if (tokens_.Accept("byte_order")) {
        byte_order_ = Choice("little", "big") ? std::endian::little : std::endian::big;
      } else {
        file.statements.push_back(TopLevelStatement());
      }
      if (!IsAt(Token::Kind::kEndOfFile)) Expect(Token::Kind::kEndOfLine, "the end of the line");
    }
    return file;
  }

 private:
  bool IsAt(Token::Kind kind) const { return tokens_.Peek().kind == kind; }

  void SkipEmptyLines() {
    while (IsAt(Token::Kind::kEndOfLine)) tokens_.Take();
  }

  Word Expect(Token::Kind kind, std::string_view what) {
    const Word word = tokens_.Peek().word;
    if (IsAt(kind)) return tokens_.Take().word;
    tokens_.ReportExpected(what);
    return word;
  }

  Word Name(std::string_view what) { return Expect(Token::Kind::kName, what); }

  // Returns whether it is the first of the two.
  bool Choice(std::string_view first, std::string_view second) {
    if (tokens_.Accept(first)) return true;
    if (!tokens_.Accept(second)) tokens_.ReportExpected(fmt::format("{} or {}", first, second));
    return false;
  }

  int64_t Number(std::string_view what, int64_t least = INT64_MIN, int64_t most = INT64_MAX) {
    const bool is_negative = tokens_.Accept("-");
    const Word word = Expect(Token::Kind::kNumber, what);
    const std::optional<int64_t> size = word.starts_with("0x")
                                            ? ParseNumber<int64_t>(word.substr(2), 16)
                                            : ParseNumber<int64_t>(word);
    if (!size) mistake_.Report(word, "{} is not a number of at most 63 bits", Quoted(word));
    const int64_t number = is_negative ? -size.value_or(0) : size.value_or(0);
    if (number >= least && number <= most) return number;
    mistake_.Report(word, "{} must be from {} to {}, and is {}", what, least, most, number);
    return least;
  }

  int Version() { return static_cast<int>(Number("a version", 1, kMaxVersion)); }

  Literal NumberOrRange(std::string_view what) {
    Literal literal{Literal::Kind::kNumber, tokens_.Peek().word};
    literal.first = Number(what);
    literal.last =
        tokens_.Accept("..") ? Number("the end of a range", literal.first) : literal.first;
    return literal;
  }

  Literal AnyLiteral(std::string_view what) {
    if (IsAt(Token::Kind::kText)) return {Literal::Kind::kText, tokens_.Take().word};
    if (IsAt(Token::Kind::kName)) return {Literal::Kind::kName, tokens_.Take().word};
    return NumberOrRange(what);
  }

  Path FieldPath() {
    Path path;
    do path.push_back(Name("the name of an earlier field"));
    while (tokens_.Accept("."));
    return path;
  }

  // Returns whether there was a `since` or an `until`.
  bool AcceptVersionBound(VersionRange& versions) {
    const Word word = tokens_.Peek().word;
    if (tokens_.Accept("since")) {
      versions.first = Version();
    } else if (tokens_.Accept("until")) {
      versions.last = Version();
    } else {
      return false;
    }
    if (versions.first > versions.last) {
      mistake_.Report(word, "no version is both since {} and until {}", versions.first,
                      versions.last);
    }
    return true;
  }

  Statement TopLevelStatement() {
    Statement statement{.keyword = tokens_.Peek().word};
    if (tokens_.Accept("override")) {
      statement.action = Statement::Action::kOverride;
    } else if (tokens_.Accept("mark")) {
      statement.action = Statement::Action::kMark;
    }
    if (statement.action != Statement::Action::kMark && tokens_.Accept("ids")) {
      statement.subject = Statement::Subject::kIds;
    } else if (tokens_.Accept("message")) {
      statement.subject = Statement::Subject::kMessage;
    } else if (!tokens_.Accept("type")) {
      tokens_.ReportExpected(
          statement.action == Statement::Action::kDefine
              ? "type, message, ids, override, mark, import, versions or byte_order"
              : "type or message");
    }
    if (statement.subject != Statement::Subject::kIds) ReadTarget(statement);
    while (AcceptVersionBound(statement.versions) || AcceptQualifier(statement)) continue;
    ReadBody(statement);
    return statement;
  }

  void ReadTarget(Statement& statement) {
    if (statement.action == Statement::Action::kDefine) {
      statement.path.push_back(Name("a name"));
      if (statement.subject != Statement::Subject::kType || !tokens_.Accept("(")) return;
      statement.parameter = Name("the name of a parameter");
      return tokens_.Expect(")", "after the parameter");
    }
    do {
      const bool is_plain =
          tokens_.IsAt("*") || IsAt(Token::Kind::kText) || IsAt(Token::Kind::kNumber);
      statement.path.push_back(is_plain ? tokens_.Take().word : Name("a name or \"*\""));
    } while (tokens_.Accept("."));
  }

  bool AcceptQualifier(Statement& statement) {
    const bool is_type = statement.subject == Statement::Subject::kType;
    const bool defines_message = statement.subject == Statement::Subject::kMessage &&
                                 statement.action == Statement::Action::kDefine;
    if (statement.subject != Statement::Subject::kIds && tokens_.Accept("@")) {
      statement.marks.push_back(Name("the name of a mark"));
    } else if (!is_type && tokens_.Accept("from")) {
      statement.from_client = Choice("client", "server");
    } else if (!is_type && tokens_.Accept("in")) {
      const Word word = Name("a phase");
      const Result<Phase> phase = PhaseNamed(word);
      if (!phase) mistake_.Report(word, "{}", phase.error().message);
      statement.phase = phase.value_or(Phase::kPlay);
    } else if (defines_message && tokens_.Accept("id")) {
      statement.id = NumberOrRange("an id");
    } else {
      return false;
    }
    return true;
  }

  void ReadBody(Statement& statement) {
    if (statement.action == Statement::Action::kMark) {
      if (statement.marks.empty()) tokens_.ReportExpected("a mark, such as @entity");
    } else if (statement.subject == Statement::Subject::kIds) {
      statement.type = New(TypeKind::kEnum);
      statement.type->members = Block(&Parser::Entry);
    } else if (tokens_.IsAt("{") || tokens_.Accept("=")) {
      statement.type = Type();
    } else {
      tokens_.ReportExpected(R"("{" or "=")");
    }
  }

  // Members are separated by line ends or commas.
  std::vector<MemberSyntax> Block(MemberSyntax (Parser::*read_member)()) {
    const Word open = tokens_.Peek().word;
    tokens_.Expect("{", "before the members");
    std::vector<MemberSyntax> members;
    for (SkipEmptyLines(); !tokens_.Accept("}") && !mistake_.found(); SkipEmptyLines()) {
      if (IsAt(Token::Kind::kEndOfFile)) mistake_.Report(open, "this \"{{\" is never closed");
      members.push_back((this->*read_member)());
      const bool ends = tokens_.IsAt("}") || IsAt(Token::Kind::kEndOfFile) || tokens_.Accept(",");
      if (!ends) Expect(Token::Kind::kEndOfLine, R"(a new line, "," or "}")");
    }
    return members;
  }

  MemberSyntax MemberNamed(Literal key) {
    MemberSyntax member{.keys = {key}};
    while (AcceptVersionBound(member.versions)) continue;
    return member;
  }

  MemberSyntax Field() {
    const Word name = tokens_.IsAt(kSpread) ? tokens_.Take().word : Name("the name of a field");
    MemberSyntax field = MemberNamed({.word = name});
    if (tokens_.Accept("if")) {
      do field.condition.push_back(OneComparison());
      while (tokens_.Accept("or"));
    }
    tokens_.Expect(":", "before the field's type");
    field.type = Type();
    return field;
  }

  Comparison OneComparison() {
    const bool is_negated = tokens_.Accept("not");
    Comparison comparison{.subject = FieldPath(),
                          .relation = is_negated ? Relation::kEqual : Relation::kUnequal};
    comparison.operand = {Literal::Kind::kNumber, comparison.subject.back()};
    for (const auto& [symbol, relation] : kRelations) {
      if (is_negated || !tokens_.Accept(symbol)) continue;
      comparison.relation = relation;
      comparison.operand = AnyLiteral("a number, a name or a text");
      break;
    }
    return comparison;
  }

  MemberSyntax Case() {
    MemberSyntax member;
    do {
      SkipEmptyLines();
      member.keys.push_back(AnyLiteral("the key of a case"));
    } while (tokens_.Accept(","));
    while (AcceptVersionBound(member.versions)) continue;
    tokens_.Expect(":", "before the case's type");
    member.type = Type();
    return member;
  }

  MemberSyntax Entry() {
    const Word name = IsAt(Token::Kind::kText) ? tokens_.Take().word : Name("a name");
    MemberSyntax entry = MemberNamed({.word = name});
    if (tokens_.Accept("=")) entry.number = AnyLiteral("a number");
    return entry;
  }

  MemberSyntax BitField() {
    MemberSyntax field = MemberNamed({.word = Name("the name of a field")});
    tokens_.Expect(":", "before the field's bits");
    field.number = NumberOrRange("a bit or a range of bits");
    field.is_signed = tokens_.Accept("signed");
    if (tokens_.Accept("as")) field.type = Type();
    return field;
  }

  TypePointer New(TypeKind kind) {
    return std::make_unique<TypeSyntax>(
        TypeSyntax{.kind = kind, .word = tokens_.Peek().word, .byte_order = byte_order_});
  }

  // A plain type, then any `?`, `or` and marks.
  TypePointer Type() {
    const int outer_depth = depth_;
    TypePointer type = GoDeeper() ? PlainType() : New(TypeKind::kName);
    while ((tokens_.IsAt("?") || tokens_.IsAt("or")) && GoDeeper()) {
      TypePointer optional = New(TypeKind::kOptional);
      optional->inner = std::move(type);
      if (tokens_.Take().word == "or") ReadAlternative(*optional);
      type = std::move(optional);
    }
    while (tokens_.Accept("@")) type->marks.push_back(Name("the name of a mark"));
    depth_ = outer_depth;
    return type;
  }

  bool GoDeeper() {
    ++depth_;
    if (depth_ > kMaxTypeDepth) {
      mistake_.Report(tokens_.Peek().word, "types are nested deeper than the limit of {} levels",
                      kMaxTypeDepth);
    }
    return !mistake_.found();
  }

  void ReadAlternative(TypeSyntax& type) {
    type.kind = tokens_.Accept("end") ? TypeKind::kOrEnd : TypeKind::kOrBytes;
    if (type.kind == TypeKind::kOrEnd) return;
    const Word word = Expect(Token::Kind::kNumber, "end, or bytes such as 0xffff");
    type.sentinel = FromHex(word).value_or(Buffer());
    if (!word.starts_with("0x") || type.sentinel.empty())
      mistake_.Report(word, "{} is not whole bytes in hex, such as 0xffff", Quoted(word));
  }

  TypePointer PlainType() {
    TypePointer type = New(TypeKind::kName);
    if (tokens_.IsAt("{")) {
      type->kind = TypeKind::kRecord;
      type->members = Block(&Parser::Field);
    } else if (tokens_.Accept("(")) {
      type->kind = TypeKind::kTuple;
      do type->members.push_back({.keys = {{}}, .type = Type()});
      while (tokens_.Accept(","));
      tokens_.Expect(")", "after the last type");
    } else if (tokens_.Accept("[")) {
      type->kind = TypeKind::kList;
      type->inner = Type();
      tokens_.Expect(";", "and a length after the items' type, as in [u8; varint]");
      type->length = ListLength();
      tokens_.Expect("]", "after the length");
    } else {
      ReadAfterWord(Name("a type"), *type);
    }
    return type;
  }

  void ReadAfterWord(Word word, TypeSyntax& type) {
    if (word == "text" || word == "bytes" || word == "sized") {
      type.kind = word == "text" ? TypeKind::kText : TypeKind::kBytes;
      tokens_.Expect("(", fmt::format("and a length, as in {}(varint)", word));
      type.length = Length();
      if (word == "sized") {
        type.kind = TypeKind::kSized;
        tokens_.Expect(",", "and the fields after the length");
        type.inner = Type();
      }
      tokens_.Expect(")", "to close the \"(\"");
    } else if (word == "enum" || word == "flags") {
      type.kind = word == "enum" ? TypeKind::kEnum : TypeKind::kFlags;
      type.integer = Name("an integer type");
      type.members = Block(&Parser::Entry);
    } else if (word == "bits") {
      type.kind = TypeKind::kBits;
      type.integer = Name("an integer type");
      type.members = Block(&Parser::BitField);
    } else if (word == "match") {
      type.kind = TypeKind::kMatch;
      type.subject = FieldPath();
      type.members = Block(&Parser::Case);
    } else if (word == "opaque" || word == "invalid") {
      type.kind = word == "opaque" ? TypeKind::kOpaque : TypeKind::kInvalid;
      type.word = Expect(Token::Kind::kText, "a cause in quotes");
    } else if (tokens_.Accept("(")) {
      type.subject = FieldPath();
      tokens_.Expect(")", "after the argument");
    }
  }

  LengthSyntax Length() {
    if (IsAt(Token::Kind::kNumber)) {
      return {.bound = Bound::kFixed, .number = Number("a length", 0, kMaxRecordBytes)};
    }
    LengthSyntax length{.bound = Bound::kField, .path = FieldPath()};
    if (length.path.size() == 1 && IntegerNamed(length.path[0], byte_order_)) {
      length.bound = Bound::kPrefix;
      return length;
    }
    if (tokens_.Accept("*")) length.factor = Number("a factor", 1, kMaxRecordBytes);
    if (tokens_.Accept("+") || tokens_.IsAt("-")) length.number = Number("a number");
    return length;
  }

  LengthSyntax ListLength() {
    if (tokens_.Accept("until")) {
      return {.bound = Bound::kUntil, .number = Number("the byte that ends the list", 0, 0xff)};
    }
    if (tokens_.Accept("while")) return {.bound = Bound::kWhile, .path = FieldPath()};
    if (!tokens_.Accept("up")) return Length();
    tokens_.Expect("to", "after \"up\"");
    return {.bound = Bound::kUpTo, .path = FieldPath()};
  }

  Lexer tokens_;
  FirstMistake& mistake_;
  std::endian byte_order_ = std::endian::big;
  int depth_ = 0;
};

}  // namespace

FileSyntax Parse(std::string_view text, FirstMistake& mistake) {
  return Parser(text, mistake).File();
}

}  // namespace wiretape::schema
