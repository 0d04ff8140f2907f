#include "core/schema/parser.h"

#include <algorithm>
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
#include "core/codec/codec.h"
#include "core/record/record.h"
#include "core/schema/declarations.h"
#include "core/schema/phrases.h"
#include "core/schema/type_names.h"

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

constexpr auto kFirstWords = std::to_array<std::string_view>(
    {"type",    "message",  "header",    "ids",        "override",   "mark",  "prefab",
     "method",  "protocol", "extends",   "versions",   "compatible", "roles", "authority",
     "framing", "link",     "no_entity", "byte_order", "bit_order",  "import"});
constexpr auto kQualifiers = std::to_array<std::string_view>({"since", "until", "from", "if"});

std::optional<TypeKind> KindWithLength(Word word) {
  if (word == "text") return TypeKind::kText;
  if (word == "utf16") return TypeKind::kUtf16;
  if (word == "bytes") return TypeKind::kBytes;
  if (word == "sized") return TypeKind::kSized;
  if (word == "whole_length" || word == "rest_length") return TypeKind::kMessageLength;
  return std::nullopt;
}

// Recursive descent, with a function for each construct. Each is named for what it returns.
class Parser : Phrases {
 public:
  using Phrases::Phrases;

  FileSyntax File() {
    FileSyntax file;
    for (SkipEmptyLines(); !IsAt(Token::Kind::kEndOfFile) && !mistake.found(); SkipEmptyLines()) {
      if (tokens.Accept("import")) {
        file.imports.push_back(Expect(Token::Kind::kText, "a file's name in quotes"));
      } else if (tokens.Accept("versions")) {
        do ReadVersions(file.versions);
        while (IsAt(Token::Kind::kNumber));
      } else if (tokens.Accept("byte_order")) {
        byte_order = Choice("little", "big") ? std::endian::little : std::endian::big;
      } else if (tokens.Accept("bit_order")) {
        bit_order_ = Choice("lsb", "msb") ? BitOrder::kLowFirst : BitOrder::kHighFirst;
      } else if (!AcceptDeclaration(*this, file.declarations)) {
        file.statements.push_back(TopLevelStatement());
      }
      if (!IsAt(Token::Kind::kEndOfFile)) Expect(Token::Kind::kEndOfLine, "the end of the line");
    }
    return file;
  }

 private:
  void ReadVersions(std::vector<int>& versions) {
    const Word word = tokens.Peek().word;
    const int first = Version();
    const int last = tokens.Accept("..") ? Version() : first;
    if (last < first) mistake.Report(word, "the range ends before it starts");
    if (versions.size() > kMaxVersion) mistake.Report(word, "versions are named twice");
    for (int version = first; version <= last && !mistake.found(); ++version)
      versions.push_back(version);
  }

  // Returns whether there was a `since` or an `until`.
  bool AcceptVersionBound(VersionRange& versions) {
    const Word word = tokens.Peek().word;
    if (tokens.Accept("since")) {
      versions.first = Version();
    } else if (tokens.Accept("until")) {
      versions.last = Version();
    } else {
      return false;
    }
    if (versions.first > versions.last) {
      mistake.Report(word, "no version is both since {} and until {}", versions.first,
                     versions.last);
    }
    return true;
  }

  Statement TopLevelStatement() {
    Statement statement{.keyword = tokens.Peek().word};
    if (tokens.Accept("override")) {
      statement.action = Statement::Action::kOverride;
    } else if (tokens.Accept("mark")) {
      statement.action = Statement::Action::kMark;
    }
    statement.subject = SubjectOfStatement(statement.action);
    if (statement.subject != Statement::Subject::kIds &&
        statement.subject != Statement::Subject::kHeader) {
      ReadTarget(statement);
    }
    while (AcceptVersionBound(statement.versions) || AcceptQualifier(statement)) continue;
    ReadBody(statement);
    return statement;
  }

  Statement::Subject SubjectOfStatement(Statement::Action action) {
    using enum Statement::Subject;
    if (tokens.Accept("type")) return kType;
    if (tokens.Accept("message")) return kMessage;
    if (action != Statement::Action::kMark && tokens.Accept("ids")) return kIds;
    if (action != Statement::Action::kDefine) {
      tokens.ReportExpected("type or message");
      return kType;
    }
    if (tokens.Accept("header")) return kHeader;
    if (tokens.Accept("prefab")) return kPrefab;
    if (tokens.Accept("method")) return kMethod;
    tokens.ReportExpected("type, message or another statement", kFirstWords);
    return kType;
  }

  void ReadTarget(Statement& statement) {
    if (statement.action == Statement::Action::kDefine) {
      statement.path.push_back(Name("a name"));
      if (statement.subject != Statement::Subject::kType || !tokens.Accept("(")) return;
      statement.parameter = Name("the name of a parameter");
      return tokens.Expect(")", "after the parameter");
    }
    do {
      const bool is_plain =
          tokens.IsAt("*") || IsAt(Token::Kind::kText) || IsAt(Token::Kind::kNumber);
      statement.path.push_back(is_plain ? tokens.Take().word : Name("a name or \"*\""));
    } while (tokens.Accept("."));
  }

  bool AcceptQualifier(Statement& statement) {
    const bool is_type = statement.subject == Statement::Subject::kType;
    const bool lays_out_a_whole = statement.subject != Statement::Subject::kIds &&
                                  statement.subject != Statement::Subject::kHeader;
    const bool defines_message =
        lays_out_a_whole && !is_type && statement.action == Statement::Action::kDefine;
    if (lays_out_a_whole && tokens.Accept("@")) {
      statement.marks.push_back(Name("the name of a mark"));
    } else if (!is_type && tokens.Accept("from")) {
      ReadSenders(statement);
    } else if (!is_type && tokens.Accept("in")) {
      const Word word = Name("a phase");
      const Result<Phase> phase = PhaseNamed(word);
      if (!phase) mistake.Report(word, "{}", phase.error().message);
      statement.phase = phase.value_or(Phase::kPlay);
    } else if (defines_message && tokens.Accept("id")) {
      statement.id = NumberOrRange("an id");
    } else {
      return false;
    }
    return true;
  }

  void ReadSenders(Statement& statement) {
    do statement.senders.push_back(Name("a role"));
    while (tokens.Accept("or"));
    const size_t clients = std::ranges::count(statement.senders, kClientRole);
    statement.from_client.reset();
    if (clients == 0 || clients == statement.senders.size()) statement.from_client = clients > 0;
  }

  void ReadBody(Statement& statement) {
    if (statement.action == Statement::Action::kMark) {
      if (statement.marks.empty()) tokens.ReportExpected("a mark, such as @entity");
    } else if (statement.subject == Statement::Subject::kIds) {
      statement.type = New(TypeKind::kEnum);
      statement.type->members = Block(&Parser::Entry);
    } else if (tokens.IsAt("{") || tokens.IsAt("stream") || tokens.Accept("=")) {
      statement.type = Type();
    } else if (statement.subject == Statement::Subject::kMethod) {
      statement.type = New(TypeKind::kRecord);
    } else {
      tokens.ReportExpected(R"("{" or "=")", kQualifiers);
    }
  }

  // Members are separated by line ends or commas.
  std::vector<MemberSyntax> Block(MemberSyntax (Parser::*read_member)()) {
    const Word open = tokens.Peek().word;
    tokens.Expect("{", "before the members");
    std::vector<MemberSyntax> members;
    size_t keys = 0;
    for (SkipEmptyLines(); !tokens.Accept("}") && !mistake.found(); SkipEmptyLines()) {
      if (IsAt(Token::Kind::kEndOfFile)) mistake.Report(open, "this \"{{\" is never closed");
      members.push_back((this->*read_member)());
      keys += members.back().keys.size();
      if (keys > kMaxMembers)
        mistake.Report(open, "it is over the limit of {} members", kMaxMembers);
      const bool ends = tokens.IsAt("}") || IsAt(Token::Kind::kEndOfFile) || tokens.Accept(",");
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
    const Word name = tokens.IsAt(kSpread) ? tokens.Take().word : Name("the name of a field");
    MemberSyntax field = MemberNamed({.word = name});
    const bool ends_here = IsAt(Token::Kind::kEndOfLine) || tokens.IsAt(",") || tokens.IsAt("}");
    if (name == "section" && !tokens.IsAt(":") && !tokens.IsAt("if")) return TrailingSection(field);
    if (name == "align" && ends_here) {
      field.keys = {{.word = kSpread}};
      field.type = New(TypeKind::kAlign);
      field.type->word = name;
      return field;
    }
    if (tokens.Accept("if")) {
      do field.condition.push_back(OneComparison());
      while (tokens.Accept("or"));
    }
    constexpr size_t kMostComparisons = 64;
    if (field.condition.size() > kMostComparisons)
      mistake.Report(name, "its condition is over the limit of {} comparisons", kMostComparisons);
    if (!tokens.Accept(":")) tokens.ReportExpected(R"(":" before the field's type)", kQualifiers);
    ReadTypeAndDefault(field);
    return field;
  }

  // Marks may stand on either side of the default.
  void ReadTypeAndDefault(MemberSyntax& field) {
    field.type = Type();
    if (tokens.Accept("=")) field.initial = Default();
    ReadMarks(field.type->marks);
  }

  void ReadMarks(std::vector<Word>& marks) {
    while (tokens.Accept("@")) marks.push_back(Name("the name of a mark"));
  }

  // `start` is what was read as a field called "section".
  MemberSyntax TrailingSection(const MemberSyntax& start) {
    MemberSyntax section{.keys = {{.word = kSpread}},
                         .versions = start.versions,
                         .section = Section::kAlwaysSent,
                         .section_keyword = start.name()};
    if (tokens.Accept("unless")) {
      tokens.Expect("default", "after \"unless\"");
      section.section = Section::kSentUnlessDefault;
    }
    while (AcceptVersionBound(section.versions)) continue;
    if (!tokens.IsAt("{")) tokens.ReportExpected(R"("{" and the section's fields)", kQualifiers);
    section.type = Type();
    return section;
  }

  Comparison OneComparison() {
    const bool is_negated = tokens.Accept("not");
    Comparison comparison{.subject = FieldPath(),
                          .relation = is_negated ? Relation::kEqual : Relation::kUnequal};
    comparison.operand = {Literal::Kind::kNumber, comparison.subject.back()};
    for (const auto& [symbol, relation] : kRelations) {
      if (is_negated || !tokens.Accept(symbol)) continue;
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
    } while (tokens.Accept(","));
    while (AcceptVersionBound(member.versions)) continue;
    tokens.Expect(":", "before the case's type");
    member.type = Type();
    return member;
  }

  MemberSyntax Entry() {
    const Word name = IsAt(Token::Kind::kText) ? tokens.Take().word : Name("a name");
    MemberSyntax entry = MemberNamed({.word = name});
    if (tokens.Accept("=")) entry.number = AnyLiteral("a number");
    return entry;
  }

  MemberSyntax BitField() {
    MemberSyntax field = MemberNamed({.word = Name("the name of a field")});
    tokens.Expect(":", "before the field's bits");
    field.number = NumberOrRange("a bit or a range of bits");
    field.is_signed = tokens.Accept("signed");
    if (tokens.Accept("as")) {
      field.type = Type();
      field.marks = std::exchange(field.type->marks, {});
    }
    ReadMarks(field.marks);
    return field;
  }

  TypePointer New(TypeKind kind) {
    return std::make_unique<TypeSyntax>(TypeSyntax{.kind = kind,
                                                   .word = tokens.Peek().word,
                                                   .byte_order = byte_order,
                                                   .bit_order = bit_order_});
  }

  // A plain type, then any `?`, `or` and marks.
  TypePointer Type() {
    const int outer_depth = depth_;
    TypePointer type = GoDeeper() ? PlainType() : New(TypeKind::kName);
    while ((tokens.IsAt("?") || tokens.IsAt("or")) && GoDeeper()) {
      TypePointer optional = New(TypeKind::kOptional);
      optional->inner = std::move(type);
      if (tokens.Take().word == "or") ReadAlternative(*optional);
      type = std::move(optional);
    }
    ReadMarks(type->marks);
    depth_ = outer_depth;
    return type;
  }

  bool GoDeeper() {
    ++depth_;
    if (depth_ > kMaxTypeDepth) {
      mistake.Report(tokens.Peek().word, "types are nested deeper than the limit of {} levels",
                     kMaxTypeDepth);
    }
    return !mistake.found();
  }

  void ReadAlternative(TypeSyntax& type) {
    type.kind = tokens.Accept("end") ? TypeKind::kOrEnd : TypeKind::kOrBytes;
    if (type.kind == TypeKind::kOrBytes) type.sentinel = Bytes("end, or bytes such as 0xffff");
  }

  TypePointer PlainType() {
    TypePointer type = New(TypeKind::kName);
    if (tokens.IsAt("{")) {
      type->kind = TypeKind::kRecord;
      type->members = Block(&Parser::Field);
    } else if (tokens.Accept("(")) {
      type->kind = TypeKind::kTuple;
      do ReadTypeAndDefault(type->members.emplace_back(MemberSyntax{.keys = {{}}}));
      while (tokens.Accept(","));
      tokens.Expect(")", "after the last type");
    } else if (tokens.Accept("[")) {
      type->kind = TypeKind::kList;
      type->inner = Type();
      tokens.Expect(";", "and a length after the items' type, as in [u8; varint]");
      type->length = Length();
      tokens.Expect("]", "after the length");
    } else {
      ReadAfterWord(Name("a type"), *type);
    }
    return type;
  }

  void ReadAfterWord(Word word, TypeSyntax& type) {
    if (const std::optional<TypeKind> kind = KindWithLength(word)) {
      type.kind = *kind;
      tokens.Expect("(", fmt::format("and a length, as in {}(varint)", word));
      type.length = Length();
      if (word == "sized") {
        tokens.Expect(",", "and the fields after the length");
        type.inner = Type();
      }
      tokens.Expect(")", "to close the \"(\"");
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
    } else if (word == "scaled" || word == "quantized") {
      ReadScale(word, type);
    } else if (word == "const") {
      ReadConstant(type);
    } else if (word == "stream") {
      type.kind = TypeKind::kStream;
      type.inner = Type();
    } else if (tokens.Accept("(")) {
      // A misspelt "text(16)" has no field between its brackets.
      if (!IsAt(Token::Kind::kName))
        mistake.Report(word, "there is no type called {}{}", Quoted(word), NearType(word, {}));
      type.subject = FieldPath();
      if (tokens.IsAt(","))
        mistake.Report(word, "there is no type called {}{}", Quoted(word), NearType(word, {}));
      tokens.Expect(")", "after the argument");
    } else if (IsAt(Token::Kind::kName) && !tokens.IsAt("or") && !tokens.IsAt("signed")) {
      // So it is with a misspelt "enum u8".
      const std::string suggestion = NearType(word, {});
      if (!suggestion.empty())
        mistake.Report(word, "there is no type called {}{}", Quoted(word), suggestion);
    }
  }

  void ReadScale(Word word, TypeSyntax& type) {
    type.kind = word == "scaled" ? TypeKind::kScaled : TypeKind::kQuantized;
    tokens.Expect("(", word == "scaled" ? "as in scaled(i16, 1/32)" : "as in quantized(u8, -1, 1)");
    type.integer = Name("an integer type");
    tokens.Expect(",", "after the integer type");
    type.reals[0] = Real("a number");
    if (type.kind == TypeKind::kQuantized) {
      tokens.Expect(",", "and the greatest value");
      type.reals[1] = Real("a number");
    }
    tokens.Expect(")", "to close the \"(\"");
  }

  void ReadConstant(TypeSyntax& type) {
    type.kind = TypeKind::kConstant;
    if (IsAt(Token::Kind::kName)) {
      type.integer = tokens.Take().word;
      type.length.number = Number("the constant's value");
    } else {
      type.sentinel = Bytes("a text in quotes, bytes such as 0xcafe, or a type and a number");
    }
  }

  BitOrder bit_order_ = BitOrder::kLowFirst;
  int depth_ = 0;
};

}  // namespace

FileSyntax Parse(std::string_view text, FirstMistake& mistake) {
  return Parser(text, mistake).File();
}

}  // namespace wiretape::schema
