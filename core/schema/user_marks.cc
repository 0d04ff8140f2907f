#include "core/schema/user_marks.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/base/near_miss.h"
#include "core/base/text.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

// More would only repeat one another, and each makes the walk deeper.
constexpr int kMostWrappers = 8;

constexpr auto kMessageMarks = std::to_array<std::pair<Word, MessageMark>>({
    {"spawn", MessageMark::kSpawn},
    {"update", MessageMark::kNone},
    {"remove", MessageMark::kRemove},
    {"transfer", MessageMark::kTransfer},
    {"hello", MessageMark::kHello},
    {kKeepAliveMark, MessageMark::kNone},
});

// The leaves that can have a mark.
enum class Leaves : uint8_t { kAnyType, kIntegers, kNames, kErasable };

struct FieldMark {
  Word name;
  Leaves leaves;
  Mark mark = Mark::kNone;
  Hint hint = Hint::kNone;
  uint8_t says = 0;
};

constexpr auto kFieldMarks = std::to_array<FieldMark>({
    {"entity", Leaves::kNames, Mark::kEntity},
    {"related", Leaves::kNames, Mark::kRelatedEntity},
    {"secret", Leaves::kErasable, Mark::kSecret},
    {"personal", Leaves::kErasable, Mark::kPersonal},
    {"public", Leaves::kAnyType, Mark::kPublic},
    {.name = "incidental", .leaves = Leaves::kAnyType, .hint = Hint::kIncidental},
    {.name = "reserved", .leaves = Leaves::kAnyType, .hint = Hint::kReserved},
    {.name = "kind", .leaves = Leaves::kAnyType, .hint = Hint::kKind},
    {.name = "id", .leaves = Leaves::kIntegers, .says = kSaysId},
    {.name = "epoch", .leaves = Leaves::kIntegers, .says = kSaysEpoch},
    {.name = "version", .leaves = Leaves::kIntegers, .says = kSaysVersion},
    {.name = "owner", .leaves = Leaves::kNames, .says = kSaysOwner},
    {.name = "node", .leaves = Leaves::kNames, .says = kSaysNode},
});

class Marker {
 public:
  Marker(const FieldMark& mark, Word word, NodeBuilder& builder, FirstMistake& mistake)
      : mark_(mark), word_(word), builder_(builder), mistake_(mistake) {}

  Node* Apply(Node* node) {
    builder_.CheckSize(word_);
    if (mistake_.found()) return node;
    if (mark_.leaves == Leaves::kAnyType) return Wrapped(node);
    if (node->kind == Kind::kTuple) {
      Node* tuple = builder_.New(*node);
      for (Member& item : tuple->members) item.node = Apply(item.node);
      return tuple;
    }
    const bool has_own_mark = node->mark != Mark::kNone && node->mark != Mark::kPublic;
    if (has_own_mark && mark_.mark != Mark::kNone) {
      mistake_.Report(word_, "a field has at most one of @entity, @related, @secret and @personal");
      return node;
    }
    const bool erases = mark_.leaves == Leaves::kErasable;
    const bool is_erased = node->mark == Mark::kSecret || node->mark == Mark::kPersonal;
    if ((erases && node->says != 0) || (is_erased && mark_.says != 0))
      mistake_.Report(
          word_, "a field that gets blanked cannot also be an id, a name, an epoch or a version");
    if (erases && node->kind == Kind::kList && node->length.bound == Bound::kUntil)
      mistake_.Report(word_, "blanking could end this list early; describe it as a text");
    if (node->kind == Kind::kList || node->is_optional() || node->is_wrapper())
      return builder_.Around(node, Apply(node->inner));

    CheckFits(*node);
    if (mark_.says == 0) return Wrapped(node);
    Node* leaf = builder_.New(*node);
    leaf->says |= mark_.says;
    return leaf;
  }

 private:
  Node* Wrapped(Node* node) {
    int wrappers = 0;
    for (const Node* inner = node; inner->is_wrapper(); inner = inner->inner) ++wrappers;
    if (wrappers >= kMostWrappers)
      mistake_.Report(word_, "a type is over the limit of {} marks", kMostWrappers);
    return builder_.New(
        {.kind = Kind::kMarked, .mark = mark_.mark, .hint = mark_.hint, .inner = node});
  }

  void CheckFits(const Node& leaf) {
    const bool is_integer = leaf.kind == Kind::kInteger;
    const bool is_run =
        leaf.kind == Kind::kText || leaf.kind == Kind::kBytes || leaf.kind == Kind::kUuid;
    const bool is_number = is_integer || leaf.kind == Kind::kFloat || leaf.kind == Kind::kScaled;
    const bool is_erasable =
        is_run || leaf.kind == Kind::kUtf16 || (is_number && leaf.format.has_fixed_width());
    if (mark_.leaves == Leaves::kIntegers && !is_integer)
      mistake_.Report(word_, "@{} is for an integer", word_);
    if (mark_.leaves == Leaves::kNames && !is_integer && !is_run)
      mistake_.Report(word_, "@{} is for an integer, a text, a uuid or bytes", word_);
    if (mark_.says != 0 && leaf.kind == Kind::kBytes)
      mistake_.Report(word_, "@{} is for an integer, a text or a uuid", word_);
    if (mark_.leaves == Leaves::kErasable && !is_erasable) {
      mistake_.Report(word_, "@{} is for a text, bytes, or a number of whole bytes and fixed width",
                      word_);
    }
  }

  const FieldMark& mark_;
  Word word_;
  NodeBuilder& builder_;
  FirstMistake& mistake_;
};

}  // namespace

std::optional<MessageMark> MessageMarkNamed(Word name) {
  for (const auto& [known, mark] : kMessageMarks) {
    if (name == known) return mark;
  }
  return std::nullopt;
}

Node* WithUsersMark(Node* node, Word mark, NodeBuilder& builder, FirstMistake& mistake) {
  if (mark == "number") return builder.WithMark(node, mark);
  const auto known = std::ranges::find(kFieldMarks, mark, &FieldMark::name);
  if (known != kFieldMarks.end()) return Marker(*known, mark, builder, mistake).Apply(node);
  if (MessageMarkNamed(mark)) {
    mistake.Report(mark, "@{} is for a message, and stands before its \"{{\"", mark);
    return node;
  }
  std::vector<Word> names = {"number"};
  for (const FieldMark& each : kFieldMarks) names.push_back(each.name);
  for (const auto& [name, meaning] : kMessageMarks) names.push_back(name);
  const std::string suggestion = DidYouMean(mark, names);
  mistake.Report(mark, "there is no mark {}{}", Quoted(mark),
                 suggestion.empty() ? "; there are: " + Join(names) : suggestion);
  return node;
}

}  // namespace wiretape::schema
