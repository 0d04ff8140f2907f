#include "conformance/loaded/sampler.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "conformance/loaded/steering.h"
#include "core/schema/rare_codings.h"
#include "core/schema/walker.h"

namespace wiretape::loaded {
namespace {

using schema::Bound;
using schema::Member;
using schema::Node;
using schema::Scope;
using schema::Slot;
using Kind = Node::Kind;

// Beyond these, a message is kept as small as it can be.
constexpr size_t kUsualAdditions = 500;  // The items and optional values that it need not have.
constexpr int kUsualRecursion = 3;

// Beyond these, it is given up.
constexpr size_t kMostValues = 250'000;
constexpr int kDeepestRecursion = 8;

// Fills the slots of one message.
class Sampler {
 public:
  Sampler(const Codec& codec, Context context, Mood mood, const Wish* wish, Tries& tries,
          Random& random)
      : codec_(codec),
        context_(context),
        mood_(mood),
        wish_(wish),
        tries_(tries),
        random_(random) {}

  Attempt Run(const MessageType& type) && {
    std::optional<Buffer> bytes = Make(type);
    return {std::move(bytes), std::move(taken_), values_};
  }

 private:
  std::optional<Buffer> Make(const MessageType& type) {
    auto* body = static_cast<schema::Body*>(type.layout->New(arena_));
    Fill(*body->root, body->slot, nullptr, {});
    if (has_given_up_) return std::nullopt;
    ByteWriter out;
    codec_.Encode(context_, {.header = type.id, .type = &type, .body = body}, out);
    if (out.failed()) return std::nullopt;
    const Message again = codec_.Decode(context_, out.bytes(), arena_);
    if (again.type != &type || again.outcome != Outcome::kOk || !again.tail.empty())
      return std::nullopt;
    return ToBuffer(out.bytes());
  }

  // What the marks around a node say of it.
  struct Marks {
    Mark mark = Mark::kNone;
    bool is_reserved = false;

    Marks With(const Node& node) const {
      return {node.mark != Mark::kNone ? node.mark : mark,
              is_reserved || node.hint == Hint::kReserved};
    }
  };

  bool must_stay_small() const {
    return additions_ > kUsualAdditions || recursion_ > kUsualRecursion;
  }

  // Mostly one of the branches that have been tried least.
  size_t Choose(const void* place, size_t count) {
    size_t chosen = random_.Below(count);
    if (random_.OneIn(4)) return chosen;
    // Looking only at the next few keeps the cost from growing with `count`.
    constexpr size_t kLookedAt = 64;
    const size_t start = chosen;
    for (size_t step = 1; step < std::min(count, kLookedAt); ++step) {
      const size_t other = (start + step) % count;
      if (tries_[{place, other}] < tries_[{place, chosen}]) chosen = other;
    }
    ++tries_[{place, chosen}];
    return chosen;
  }

  void Take(const void* place, size_t branch) { taken_.emplace(place, branch); }

  bool ChooseWhether(const void* place) {
    const bool adds = !must_stay_small() && Choose(place, 2) == 1;
    additions_ += adds ? 1 : 0;
    return adds;
  }

  void Fill(const Node& node, Slot& slot, const Scope* scope, Marks marks) {
    ++values_;
    has_given_up_ = has_given_up_ || values_ > kMostValues;
    if (has_given_up_) return;
    Take(&node, kReached);
    switch (node.kind) {
      case Kind::kRecord:
      case Kind::kTuple:
      case Kind::kBits:
        FillMembers(node, slot, scope, marks);
        return;
      case Kind::kList:
        FillList(node, slot, scope, marks);
        return;
      case Kind::kMatch:
        FillMatch(node, slot, scope, marks);
        return;
      case Kind::kOptional:
      case Kind::kOrBytes:
      case Kind::kOrEnd:
        slot.presence = !marks.is_reserved && ChooseWhether(&node) ? 1 : 0;
        // A value that is there and zero is easily taken for none, so each mood counts.
        Take(&node, slot.presence != 0 ? 1 + static_cast<size_t>(mood_) : 0);
        if (slot.presence != 0) Fill(*node.inner, slot, scope, marks);
        return;
      case Kind::kBox:
        slot.set_items(arena_.NewList<Slot>(1));
        Fill(*node.inner, slot.items()[0], scope, marks);
        return;
      case Kind::kRecursion:
        ++recursion_;
        has_given_up_ = recursion_ > kDeepestRecursion;
        Fill(*node.inner, slot, scope, marks);
        --recursion_;
        return;
      case Kind::kOpaque:
      case Kind::kInvalid:
        has_given_up_ = true;
        return;
      default:
        if (node.inner != nullptr) {
          Fill(*node.inner, slot, scope, marks.With(node));
        } else {
          FillLeaf(node, node.format, slot, scope, marks);
        }
    }
  }

  void FillMembers(const Node& node, Slot& slot, const Scope* outer, Marks marks) {
    const List<Slot> slots = arena_.NewList<Slot>(node.members.size());
    slot.set_items(slots);
    const Scope inner{slots.begin(), outer};
    const Scope* scope = node.kind == Kind::kRecord ? &inner : outer;
    const size_t sent = CountOfSentMembers(node);
    for (size_t i = 0; i < slots.size() && !has_given_up_; ++i) {
      const Member& member = node.members[i];
      if (i >= sent) {
        slots[i].presence = Slot::kSectionAbsent;
      } else if (node.kind == Kind::kBits) {
        FillFieldOfBits(member, slots[i], marks);
      } else if (!member.condition.empty() && !DecideCondition(member, scope)) {
        slots[i].is_ruled_out = true;
      } else {
        Fill(*member.node, slots[i], scope, marks);
      }
    }
  }

  // A writer may stop before any of the last sections that it need not send.
  size_t CountOfSentMembers(const Node& record) {
    size_t needed = record.members.size();
    while (needed > 0 && record.members[needed - 1].section == schema::Section::kSentUnlessDefault)
      --needed;
    if (needed == record.members.size()) return needed;
    const size_t more = Choose(&record, record.members.size() - needed + 1);
    Take(&record, more);
    return needed + more;
  }

  void FillFieldOfBits(const Member& member, Slot& slot, Marks marks) {
    if (member.is_message_id) {
      slot = *member.initial;
      return;
    }
    const Node* node = member.node;
    for (; node->is_wrapper(); node = node->inner) marks = marks.With(*node);
    FillLeaf(*node, {.bits = member.bit_count, .is_signed = node->format.is_signed}, slot, nullptr,
             marks);
  }

  bool DecideCondition(const Member& member, const Scope* scope) {
    const bool wanted = ChooseWhether(&member);
    // One test is enough for it to hold, and all are needed for it not to.
    const size_t chosen = random_.Below(member.condition.size());
    for (size_t i = 0; i < member.condition.size(); ++i) {
      const schema::Test& test = member.condition[i];
      if (wanted && i != chosen) continue;
      const auto is_as_wanted = [&] { return Holds({&test, 1}, scope) == wanted; };
      const std::array<Slot, 4> values = ValuesAround(test);
      // Where a range ends, the value just inside it or just outside is tried too.
      const bool is_range = test.relation > schema::Relation::kUnequal;
      for (const Slot& value : std::span(values).first(is_range && random_.OneIn(2) ? 3 : 0)) {
        if (Passes(test, value) != wanted || !SetExactly(test.subject, scope, value.number))
          continue;
        Take(&test, wanted ? 1 : 0);
        break;
      }
      steering_.Steer(test.subject, scope, values, is_as_wanted);
    }
    for (const schema::Test& test : member.condition) {
      const bool passes = Holds({&test, 1}, scope);
      steering_.Keep(test.subject, scope,
                     [&test, passes](const Slot& slot) { return Passes(test, slot) == passes; });
    }
    const bool holds = Holds(member.condition, scope);
    Take(&member, holds ? 1 : 0);
    return holds;
  }

  // Returns whether the field has that value, which it then keeps.
  bool SetExactly(const schema::Reference& field, const Scope* scope, int64_t number) {
    const Slot value{.number = number};
    const auto is_set = [&field, number](const Slot& slot) {
      return NumberAt(field, slot) == number;
    };
    const Slot* slot = Resolve(field, scope);
    if (slot == nullptr ||
        !steering_.Steer(field, scope, {&value, 1}, [&] { return is_set(*slot); }))
      return false;
    steering_.Keep(field, scope, is_set);
    return true;
  }

  static std::array<Slot, 4> ValuesAround(const schema::Test& test) {
    const auto number = static_cast<uint64_t>(test.number);
    std::array<Slot, 4> values = {{{.number = test.number},
                                   {.number = static_cast<int64_t>(number + 1)},
                                   {.number = static_cast<int64_t>(number - 1)},
                                   {}}};
    if (test.text) values[0].set_bytes(*test.text);
    return values;
  }

  void FillMatch(const Node& node, Slot& slot, const Scope* scope, Marks marks) {
    const schema::Match& match = node.match;
    const auto chosen_node = [&] { return match.Choose(Resolve(match.subject, scope)); };
    const bool has_else =
        match.otherwise->kind != Kind::kInvalid && match.otherwise->kind != Kind::kOpaque;
    const size_t branches = match.cases.size() + (has_else ? 1 : 0);
    const size_t branch = branches > 0 ? Choose(&node, branches) : 0;
    std::vector<Slot> values;
    const Node* wanted = match.otherwise;
    if (branch < match.cases.size()) {
      const schema::Case& one = match.cases[branch];
      wanted = one.node;
      values = {{.number = one.first}, {.number = one.last}};
      const size_t end = one.first < one.last ? Choose(&one, values.size() + 1) : values.size();
      if (end < values.size() && SetExactly(match.subject, scope, values[end].number))
        Take(&one, end);
      for (Slot& value : values) value.set_bytes(one.text);
    } else {
      for (const schema::Case& one : match.cases)
        values.push_back({.number = static_cast<int64_t>(static_cast<uint64_t>(one.last) + 1)});
      values.emplace_back();
    }
    steering_.Steer(match.subject, scope, values, [&] { return chosen_node() == wanted; });
    const Node* chosen = chosen_node();
    steering_.Keep(match.subject, scope, [&match, chosen](const Slot& subject) {
      return match.Choose(&subject) == chosen;
    });
    Take(&node, chosen == wanted ? branch : branches);
    Fill(*chosen, slot, scope, marks);
  }

  // The nearest to `wanted` that the length allows.
  size_t DecideLength(const schema::Length& length, size_t wanted, const Scope* scope) {
    if (length.bound == Bound::kFixed) return length.number;
    if (length.bound == Bound::kPadded) return std::min<size_t>(wanted, length.number);
    if (length.bound == Bound::kWhile) return std::max<size_t>(wanted, 1);
    if (length.bound != Bound::kPrefix && length.bound != Bound::kField) return wanted;
    const int64_t factor = std::max<int64_t>(length.factor, 1);
    const int64_t stated =
        std::max<int64_t>((static_cast<int64_t>(wanted) - length.number + factor - 1) / factor, 0);
    if (length.bound == Bound::kPrefix) {
      const auto fitting = static_cast<int64_t>(std::min<uint64_t>(stated, length.prefix.most()));
      return std::max<int64_t>((fitting * factor) + length.number, 0);
    }
    const Slot* count = Resolve(length.field, scope);
    if (count != nullptr && !SetExactly(length.field, scope, stated) &&
        !SetExactly(length.field, scope, 1))
      SetExactly(length.field, scope, NumberAt(length.field, *count));
    return std::max<int64_t>(StatedLength(length, scope), 0);
  }

  // Each length gets each long value a few times, and one message gets only one of those.
  size_t WantedLength(const Node& node, Marks marks) {
    // Beyond what one byte holds, and two, with a sign and without.
    constexpr std::array<size_t, 4> kLongLengths = {130, 260, 33'000, 66'000};
    constexpr size_t kTriesOfEach = 2;
    constexpr size_t kUsualItems = 3;
    constexpr size_t kUsualBytes = 11;
    const bool is_list = node.kind == Kind::kList;
    if (must_stay_small() || marks.is_reserved || node.length.bound == Bound::kFixed) return 0;
    if (mood_ == Mood::kLeast) return is_list ? random_.Below(2) : 0;
    const size_t long_lengths = mood_ == Mood::kSmall || has_long_value_ ? 0 : (is_list ? 2 : 4);
    for (const size_t size : std::span(kLongLengths).first(long_lengths)) {
      const bool fits =
          node.length.bound != Bound::kPrefix || size / 2 <= node.length.prefix.most();
      size_t& tries = tries_[{&node.length, size}];
      if (!fits || tries == kTriesOfEach) continue;
      ++tries;
      has_long_value_ = true;
      Take(&node.length, size);
      return size;
    }
    return random_.Below((is_list ? kUsualItems : kUsualBytes) + 1);
  }

  void FillList(const Node& node, Slot& slot, const Scope* scope, Marks marks) {
    const bool holds_wishes = wish_ != nullptr && open_lists_ == 0;
    const size_t wanted = holds_wishes ? wish_->entities.size() : WantedLength(node, marks);
    const size_t count = DecideLength(node.length, wanted, scope);
    has_given_up_ = count > kMostValues - values_;
    if (has_given_up_) return;
    Take(&node, std::min<size_t>(count, 2));
    const List<Slot> items = arena_.NewList<Slot>(count);
    slot.set_items(items);
    const bool is_fixed = node.length.bound == Bound::kFixed;
    const size_t additions_before = additions_;
    additions_ += is_fixed ? 0 : count;
    ++open_lists_;
    for (size_t i = 0; i < count; ++i) {
      if (holds_wishes) wished_ = std::min(i, wish_->entities.size() - 1);
      Fill(*node.inner, items[i], scope, marks);
      if (node.length.bound == Bound::kWhile && !has_given_up_)
        SayWhetherMore(node.length.field, items[i], i + 1 < count);
    }
    --open_lists_;
    // What a long list has taken must not starve the fields behind it in every message.
    if (is_fixed) additions_ = additions_before;
  }

  void SayWhetherMore(const schema::Reference& field, const Slot& item, bool has_more) {
    const Scope scope{&item, nullptr};
    const Slot value{.number = has_more ? 1 : 0};
    steering_.Steer(field, &scope, {&value, 1}, [&] {
      const Slot* more = Resolve(field, &scope);
      return (more != nullptr && NumberAt(field, *more) != 0) == has_more;
    });
  }

  // `format` is the node's, unless it is a field of bits.
  void FillLeaf(const Node& node, schema::IntegerFormat format, Slot& slot, const Scope* scope,
                Marks marks) {
    switch (node.kind) {
      case Kind::kBoolean:
        slot.number = !marks.is_reserved && random_.OneIn(2) ? 1 : 0;
        steering_.Allow(slot, {.bits = 1});
        return;
      case Kind::kInteger:
        slot.number = IntegerFor(node, format, marks);
        if ((node.says & schema::kSaysVersion) == 0) steering_.Allow(slot, format);
        return;
      case Kind::kScaled:
        slot.number = marks.is_reserved ? 0 : DrawInteger(format, mood_, random_);
        return;
      case Kind::kFloat:
        if (marks.is_reserved) return;
        slot.number = schema::RealBitsCoding{format}.BitsFor(DrawReal(format.bits, mood_, random_));
        return;
      case Kind::kVarint128: {
        ByteWriter varint;
        slot.number = IntegerFor(node, {.bits = 64}, marks);
        varint.WriteVarint(static_cast<uint64_t>(slot.number));
        slot.set_bytes(AsText(arena_.Copy(varint.bytes())));
        return;
      }
      case Kind::kConstant:
        slot.number = node.length.number;
        return;
      case Kind::kText:
      case Kind::kBytes:
      case Kind::kUuid:
      case Kind::kUtf16:
        FillRun(node, slot, scope, marks);
        return;
      default:
        return;
    }
  }

  int64_t IntegerFor(const Node& node, schema::IntegerFormat format, Marks marks) {
    if (marks.is_reserved) return 0;
    if ((node.says & schema::kSaysVersion) != 0) return context_.version;
    if (wish_ != nullptr) {
      const WishedEntity& entity = wish_->entities[wished_];
      if ((node.says & schema::kSaysEpoch) != 0) return static_cast<int64_t>(entity.epoch);
      if ((node.says & schema::kSaysOwner) != 0) return wish_->owner;
      const uint64_t top_bit = entity.is_high ? (format.most() / 2) + 1 : 0;
      if (marks.mark == Mark::kEntity) return static_cast<int64_t>(top_bit | entity.number);
    }
    if (node.names == nullptr || node.names->entries.empty())
      return DrawInteger(format, mood_, random_);
    const std::vector<NamedNumber>& entries = node.names->entries;
    const size_t chosen = Choose(&node, entries.size());
    Take(&node, chosen);
    if (!node.is_flags) return entries[chosen].number;
    uint64_t bits = 0;
    for (size_t i = 0; i < entries.size() && mood_ != Mood::kLeast; ++i) {
      if (entries[i].number < 64 && (i == chosen || random_.OneIn(2)))
        bits |= uint64_t{1} << entries[i].number;
    }
    return format.is_signed ? schema::SignExtended(bits, format.bits) : static_cast<int64_t>(bits);
  }

  void FillRun(const Node& node, Slot& slot, const Scope* scope, Marks marks) {
    constexpr size_t kBytesOfAValue = 16;
    const bool is_owner = (node.says & schema::kSaysOwner) != 0;
    const bool is_wished = wish_ != nullptr && (is_owner || marks.mark == Mark::kEntity);
    std::string content;
    if (is_wished)
      content = is_owner ? std::to_string(wish_->owner)
                         : fmt::format("e{}x", wish_->entities[wished_].number);
    const size_t size =
        DecideLength(node.length, is_wished ? content.size() : WantedLength(node, marks), scope);
    has_given_up_ = size / kBytesOfAValue > kMostValues - values_;
    if (has_given_up_) return;
    values_ += size / kBytesOfAValue;
    if (is_wished) {
      content.resize(size, 'x');
      if (!is_owner && size > 0 && wish_->entities[wished_].is_high) content.back() = 'y';
    } else if (marks.is_reserved) {
      content.assign(node.kind == Kind::kUtf16 ? 2 * size : size, '\0');
    } else if (node.kind == Kind::kUtf16) {
      schema::Spelling unused;
      content = DrawUtf16(size, schema::Utf16Coding{node, 0, unused}.order(), random_);
    } else if (node.kind == Kind::kText) {
      const auto end =
          static_cast<int>(node.length.bound == Bound::kUntil ? node.length.number : -1);
      content = DrawText(size, end, mood_, random_);
      steering_.Allow(slot, {});
    } else {
      content = AsText(random_.Bytes(size));
    }
    slot.set_bytes(AsText(arena_.Copy(AsBytes(content))));
  }

  const Codec& codec_;
  Context context_;
  Mood mood_;
  const Wish* wish_;  // Null if there is none.
  Tries& tries_;
  Random& random_;
  Arena arena_;
  Steering steering_;
  std::set<Branch> taken_;
  size_t values_ = 0;
  size_t additions_ = 0;
  size_t wished_ = 0;  // Which of the wished entities it is at.
  bool has_long_value_ = false;
  int recursion_ = 0;
  int open_lists_ = 0;
  bool has_given_up_ = false;
};

}  // namespace

Attempt AttemptSample(const Codec& codec, Context context, const MessageType& type, Mood mood,
                      const Wish* wish, Tries& tries, Random& random) {
  return Sampler(codec, context, mood, wish, tries, random).Run(type);
}

}  // namespace wiretape::loaded
