#include <cstdlib>

#include "core/minecraft/shape.h"

namespace wiretape::minecraft {
namespace {

constexpr auto kLeaves = std::to_array<std::pair<std::string_view, Shape::Kind>>({
    {"bool", Shape::kBoolean},     {"i8", Shape::kInt8},          {"u8", Shape::kUint8},
    {"i16", Shape::kInt16},        {"i32", Shape::kInt32},        {"u32", Shape::kUint32},
    {"i64", Shape::kInt64},        {"f32", Shape::kFloat},        {"f64", Shape::kDouble},
    {"varint", Shape::kVarint},    {"varlong", Shape::kVarlong},  {"id", Shape::kEntityVarint},
    {"id32", Shape::kEntityInt32}, {"str", Shape::kString},       {"str8", Shape::kString8},
    {"str16", Shape::kString16},   {"uuid", Shape::kUuid},        {"pos_xyz", Shape::kOldPosition},
    {"pos_xzy", Shape::kPosition}, {"lp_vec3", Shape::kVelocity}, {"named_nbt", Shape::kNamedNbt},
    {"bare_nbt", Shape::kBareNbt},
});

}  // namespace

class Grammar::Parser {
 public:
  Parser(Grammar& grammar, std::string_view text) : grammar_(grammar), rest_(text) {}

  const Shape* WholeShape() { return AtEnd(ParseShape({})); }
  const Shape* WholeRecord() { return AtEnd(ParseMembers(Shape::kRecord, "")); }

 private:
  using Members = std::span<const Shape::Member>;

  void Insist(bool holds) const {
    if (holds) return;
    fmt::print(stderr, "wiretape: a built-in layout is wrong before \"{}\"\n", rest_);
    std::abort();
  }

  const Shape* AtEnd(const Shape* shape) const {
    Insist(Trim(rest_).empty());
    return shape;
  }

  bool Take(std::string_view token) {
    rest_ = Trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view TakeWhile(std::string_view allowed) {
    rest_ = Trim(rest_);
    const std::string_view word = rest_.substr(0, rest_.find_first_not_of(allowed));
    rest_.remove_prefix(word.size());
    return word;
  }

  std::string_view Word() { return TakeWhile("abcdefghijklmnopqrstuvwxyz0123456789_"); }
  std::optional<int64_t> Number() { return ParseNumber<int64_t>(TakeWhile("-0123456789")); }
  Shape* New(Shape shape) { return &grammar_.shapes_.emplace_back(std::move(shape)); }

  size_t Earlier(Members members) {
    const auto found = std::ranges::find(members, Word(), &Shape::Member::name);
    Insist(found != members.end());
    return found - members.begin();
  }

  Dependence ParseCount(Members members) {
    Dependence count{.factor = Number().value_or(1)};
    Take("*");
    count.field = Earlier(members);
    count.operand = Number().value_or(0);
    return count;
  }

  Dependence ParseCondition(Members members) {
    Dependence condition{.field = Earlier(members)};
    condition.test = Take("==")   ? Dependence::kEquals
                     : Take("!=") ? Dependence::kDiffers
                     : Take(">=") ? Dependence::kAtLeast
                                  : Dependence::kAbove;
    Insist(condition.test != Dependence::kAbove || Take(">"));
    if (const std::optional<int64_t> number = Number()) {
      condition.operand = *number;
    } else {
      condition = {.field = condition.field,
                   .test = Dependence::kSpells,
                   .text = TakeWhile("abcdefghijklmnopqrstuvwxyz:")};
    }
    return condition;
  }

  const Shape* ParseMembers(Shape::Kind kind, std::string_view close) {
    Shape shape{kind};
    while (close.empty() ? !Trim(rest_).empty() : !Take(close)) {
      Shape::Member member;
      if (kind == Shape::kRecord) member.name = Word();
      Insist(kind != Shape::kRecord || Take(":"));
      member.shape = ParseShape(shape.members);
      if (Take("if ")) member.condition = ParseCondition(shape.members);
      if (member.shape->kind == Shape::kPackedTag)
        shape.members.push_back({"index", New({Shape::kUint8})});
      shape.members.push_back(member);
      Take(",");
    }
    return New(std::move(shape));
  }

  const Shape* ParseList(Members members) {
    Shape list{.kind = Shape::kList, .inner = ParseShape({})};
    if (Take(";")) {
      list.kind = Shape::kCountedList;
      list.count = ParseCount(members);
    } else if (Take("until")) {
      list.kind = Shape::kEndedList;
      list.sentinel = FromHex(Word()).value();
    }
    Insist(Take("]"));
    return New(std::move(list));
  }

  const Shape* ParseBase(Members members) {
    if (Take("-")) return New({});
    if (Take("{")) return ParseMembers(Shape::kRecord, "}");
    if (Take("(")) return ParseMembers(Shape::kTuple, ")");
    if (Take("[")) return ParseList(members);
    const std::string_view word = Word();
    Insist(!word.empty());
    if (Take("(")) {
      const Shape::Kind kind = word == "tag"          ? Shape::kTag
                               : word == "packed_tag" ? Shape::kPackedTag
                                                      : Shape::kCase;
      Shape* shape = word == "bytes" ? New({.kind = Shape::kBytes, .count = ParseCount(members)})
                                     : New({.kind = kind, .table = &grammar_.TableNamed(Word())});
      Insist(Take(")"));
      return shape;
    }
    const auto leaf =
        std::ranges::find_if(kLeaves, [&](const auto& entry) { return entry.first == word; });
    if (leaf != kLeaves.end()) return New({leaf->second});
    Shape*& reference = grammar_.definitions_[word];
    if (reference == nullptr) reference = New({Shape::kReference});
    return reference->inner != nullptr ? reference->inner : reference;
  }

  const Shape* ParseShape(Members members) {
    const Shape* shape = ParseBase(members);
    if (Take("?")) return New({.kind = Shape::kOptional, .inner = shape});
    if (Take("|"))
      return New({.kind = Shape::kSentinel, .inner = shape, .sentinel = FromHex(Word()).value()});
    return shape;
  }

  Grammar& grammar_;
  std::string_view rest_;
};

void Grammar::Define(std::string_view name, std::string_view text) {
  const Shape* shape = Parser(*this, text).WholeShape();
  Shape*& reference = definitions_[name];
  if (reference == nullptr) reference = &shapes_.emplace_back(Shape{Shape::kReference});
  reference->inner = shape;
}

void Grammar::AddRow(std::string_view table, size_t tag, std::string_view name,
                     std::string_view text) {
  Table& rows = TableNamed(table);
  rows.names.resize(std::max(rows.names.size(), tag + 1));
  rows.shapes.resize(rows.names.size());
  rows.names[tag] = name;
  rows.shapes[tag] = Parser(*this, text).WholeShape();
}

const Layout* Grammar::LayoutOf(std::string_view text) {
  ShapedLayout& layout = layouts_.emplace_back(
      ShapedLayout{ShapedLayoutFunctions(), {Parser(*this, text).WholeRecord(), labeller_}});
  layout.create = [](const Layout& self, Arena& arena) -> void* {
    return &(arena.New<Shaped>() = static_cast<const ShapedLayout&>(self).prototype);
  };
  return &layout;
}

}  // namespace wiretape::minecraft
