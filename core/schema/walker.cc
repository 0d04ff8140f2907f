#include "core/schema/walker.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/schema/leaf_codings.h"
#include "core/schema/native.h"
#include "core/visitors/show.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

uint64_t MaskOf(const Member& member) { return UINT64_MAX >> (64 - member.bit_count); }

int64_t Extract(uint64_t word, const Member& member) {
  const uint64_t bits = word >> member.first_bit & MaskOf(member);
  return member.node->format.is_signed ? SignExtended(bits, member.bit_count)
                                       : static_cast<int64_t>(bits);
}

uint64_t Placed(int64_t number, const Member& member) {
  return (number & MaskOf(member)) << member.first_bit;
}

// How many of the first `most` items the bytes hold whole.
size_t CountWholeItems(const Node& item, size_t most, ByteView bytes, const Scope* scope);

template <typename Io>
class Walker {
 public:
  // A probe only finds out whether a value is whole, so it takes no list to be cut short.
  explicit Walker(Io& io, const Scope* scope = nullptr, bool is_probe = false)
      : io_(io), scope_(scope), is_probe_(is_probe) {}

  // Most fields are integers, which are spared a call.
  [[gnu::always_inline]] void Walk(const Node& node, std::string_view name, Slot& slot) {
    if (node.kind == Kind::kInteger) {
      WalkInteger(node, name, slot);
      return;
    }
    WalkOther(node, kVisits ? name : std::string_view(), slot);
  }

 private:
  static constexpr bool kReads = std::is_same_v<Io, Reader>;
  static constexpr bool kWrites = std::is_same_v<Io, Writer>;
  static constexpr bool kVisits = std::is_same_v<Io, Visitor>;

  // Lets an Io call back for each item of a list.
  struct ItemCoding {
    Walker& walker;
    const Node& node;

    void Visit(Io& /*io*/, std::string_view name, Slot& item) const {
      walker.Walk(node, name, item);
    }
  };

  // The Writer must leave a message as it is, since several threads may write the same one.
  template <typename T>
  static void Keep(T& stored, T value) {
    if constexpr (!kWrites) stored = value;
  }

  static void KeepItems(Slot& slot, List<Slot> items) {
    if constexpr (!kWrites) slot.set_items(items);
  }

  bool has_failed() const {
    if constexpr (kReads) return io_.in().failed();
    return false;
  }

  List<Slot> SlotsOf(Slot& slot, size_t count) {
    List<Slot> stored = slot.items();
    const List<Slot> slots = io_.Allocate(stored, count);
    KeepItems(slot, stored);
    return slots;
  }

  void WithKnownValues(std::span<const Value> values, auto describe) {
    if constexpr (kVisits) {
      if (!values.empty()) {
        io_.WithKnownValues(values, describe);
        return;
      }
    }
    describe();
  }

  void Group(const Node& node, std::string_view name, auto describe) {
    if (kVisits && !node.is_spread) {
      io_.Object(name, describe);
      return;
    }
    describe();
  }

  // Each case is a jump to a function that is not inlined, so that this one needs no stack frame.
  void WalkOther(const Node& node, std::string_view name, Slot& slot) {
    switch (node.kind) {
      case Kind::kBoolean:
        WalkBoolean(name, slot);
        return;
      case Kind::kInteger:
        WalkLoneInteger(node, name, slot);
        return;
      case Kind::kFloat:
        if (node.format.bits == 32) {
          WalkFloat<float>(node, name, slot);
          return;
        }
        WalkFloat<double>(node, name, slot);
        return;
      case Kind::kText:
        WalkRun<ContentKind::kUtf8>(node, name, slot);
        return;
      case Kind::kBytes:
        WalkRun<ContentKind::kBytes>(node, name, slot);
        return;
      case Kind::kUuid:
        WalkRun<ContentKind::kUuid>(node, name, slot);
        return;
      case Kind::kNative:
        WalkNative(*node.native, name, slot);
        return;
      case Kind::kRecord:
        Group(node, name, [&] { WalkRecord(node, slot); });
        return;
      case Kind::kTuple:
        io_.Tuple(name, [&] { WalkTuple(node, slot); });
        return;
      case Kind::kBits:
        Group(node, name, [&] { WalkBits(node, slot); });
        return;
      case Kind::kList:
        WalkList(node, name, slot);
        return;
      case Kind::kOptional:
        WalkOptional(node, name, BooleanCoding{slot.presence}, slot);
        return;
      case Kind::kOrBytes:
        WalkOptional(node, name, SentinelCoding{node.sentinel}, slot);
        return;
      case Kind::kOrEnd:
        WalkOptional(node, name, RemainderCoding(), slot);
        return;
      case Kind::kMatch:
        WalkMatch(node.match, name, slot);
        return;
      case Kind::kMarked:
        WalkMarked(node, name, slot);
        return;
      default:
        WalkRarer(node, name, slot);
        return;
    }
  }

  [[gnu::noinline]] void WalkRarer(const Node& node, std::string_view name, Slot& slot) {
    switch (node.kind) {
      case Kind::kVarint128:
        WalkBytes(name, Varint128Coding(), slot);
        Keep(slot.number, Varint128Coding::LowBits(slot.bytes()));
        return;
      case Kind::kBox:
        io_.Object(name, [&] { WalkOther(*node.inner, "value", SlotsOf(slot, 1)[0]); });
        return;
      case Kind::kSized:
        io_.Sized(name, PrefixCoding{node.length.prefix, slot.spelling},
                  [&] { WalkOther(*node.inner, name, slot); });
        return;
      case Kind::kTrusted:
        if (io_.Trust()) WalkOther(*node.inner, name, slot);
        return;
      case Kind::kRecursion:
        io_.Recurse([&] { WalkOther(*node.inner, name, slot); });
        return;
      case Kind::kOpaque:
        io_.TreatRestAsOpaque(node.cause);
        return;
      case Kind::kInvalid:
        io_.Require(false, node.cause);
        return;
      default:  // It is kNothing.
        if (!node.is_spread) io_.Computed(name, [] { return Value(); });
    }
  }

  [[gnu::noinline]] void WalkBoolean(std::string_view name, Slot& slot) {
    io_.Field(name, BooleanCoding{slot.spelling.last_byte}, slot.number);
  }

  [[gnu::noinline]] void WalkMatch(const Match& match, std::string_view name, Slot& slot) {
    const Slot* subject = Resolve(match.subject, scope_);
    const Node& chosen = *match.Choose(subject);
    if (chosen.kind == Kind::kInvalid && subject != nullptr && !match.is_on_text) [[unlikely]] {
      RefuseNumber(chosen.cause, NumberAt(match.subject, *subject));
      return;
    }
    WalkOther(chosen, name, slot);
  }

  [[gnu::noinline, gnu::cold]] void RefuseNumber(std::string_view cause, int64_t number) {
    io_.Require(false,
                fmt::format("{} ({} in version {})", cause, number, io_.version_for_wording()));
  }

  [[gnu::noinline]] void WalkLoneInteger(const Node& node, std::string_view name, Slot& slot) {
    WalkInteger(node, name, slot);
  }

  [[gnu::always_inline]] void WalkInteger(const Node& node, std::string_view name, Slot& slot) {
    const IntegerCoding coding{node.format, slot.spelling, node.shows_names ? node.names : nullptr};
    if constexpr (kVisits) {
      if (node.names != nullptr && !node.is_flags) {
        io_.WithKnownValues(node.names->numbers, [&] { io_.Field(name, coding, slot.number); });
        return;
      }
    }
    io_.Field(name, coding, slot.number);
  }

  template <typename T>
  [[gnu::noinline]] void WalkFloat(const Node& node, std::string_view name, Slot& slot) {
    auto real = std::bit_cast<T>(static_cast<BitsOf<T>>(slot.number));
    if (node.format.encoding == IntegerFormat::Encoding::kBigEndian) {
      io_.Field(name, BigEndian<T>(), real);
    } else {
      io_.Field(name, Fixed<T>(), real);
    }
    Keep(slot.number, static_cast<int64_t>(std::bit_cast<BitsOf<T>>(real)));
  }

  void WalkBytes(std::string_view name, const auto& coding, Slot& slot) {
    std::string_view bytes = slot.bytes();
    io_.Field(name, coding, bytes);
    if constexpr (!kWrites) slot.set_bytes(bytes);
  }

  template <ContentKind kContent>
  [[gnu::noinline]] void WalkRun(const Node& node, std::string_view name, Slot& slot) {
    const bool is_stated = node.length.bound == Bound::kFixed || node.length.bound == Bound::kField;
    const int64_t stated = is_stated ? StatedLength(node.length, scope_) : 0;
    WalkBytes(name, RunCoding<kContent>{node.length, stated, slot.spelling}, slot);
  }

  void WalkNative(const Native& native, std::string_view name, Slot& slot) {
    if constexpr (kReads) native.read(io_, slot);
    if constexpr (kWrites) native.write(io_, slot);
    if constexpr (kVisits) native.visit(io_, name, slot);
  }

  [[gnu::noinline]] void WalkRecord(const Node& node, Slot& slot) {
    const List<Slot> fields = SlotsOf(slot, node.members.size());
    const Scope scope{fields.begin(), scope_};
    scope_ = &scope;
    Slot* field = fields.begin();
    for (const Member& member : node.members) {
      if (has_failed()) break;
      WithKnownValues(member.known_values, [&] {
        if (member.condition.empty()) {
          Walk(*member.node, member.name, *field);
          return;
        }
        WalkConditional(member, *field);
      });
      ++field;
    }
    scope_ = scope.outer;
    if (kVisits && node.labeller) io_.Label("means", [&] { return node.labeller(node, slot); });
  }

  [[gnu::noinline]] void WalkConditional(const Member& member, Slot& slot) {
    const bool holds = Holds(member.condition, scope_);
    // For the Writer this changes only the default slots that it has made itself.
    if (slot.is_ruled_out == holds) slot.is_ruled_out = !holds;
    const bool is_given = member.name == kSpread ? holds : io_.Present(member.name, holds);
    if (is_given) Walk(*member.node, member.name, slot);
    io_.Require(holds || !is_given, "a field is given, but an earlier one rules it out");
  }

  [[gnu::noinline]] void WalkTuple(const Node& node, Slot& slot) {
    const List<Slot> items = SlotsOf(slot, node.members.size());
    for (size_t i = 0; i < items.size() && !has_failed(); ++i) {
      Walk(*node.members[i].node, "", items[i]);
    }
  }

  // The word is framing, and the fields are derived from it.
  [[gnu::noinline]] void WalkBits(const Node& node, Slot& slot) {
    const List<Slot> fields = SlotsOf(slot, node.members.size());
    uint64_t packed = 0;
    for (size_t i = 0; i < fields.size(); ++i) packed |= Placed(fields[i].number, node.members[i]);
    auto word = static_cast<int64_t>(packed);
    io_.Framing(node.members.back().name, IntegerCoding{node.format, slot.spelling}, word);
    for (size_t i = 0; i < fields.size(); ++i) {
      const Member& member = node.members[i];
      Slot& field = fields[i];
      Keep(field.number, Extract(word, member));
      if constexpr (kVisits) {
        const IntegerCoding coding{member.node->format, field.spelling, member.node->names};
        WithKnownValues(member.known_values,
                        [&] { io_.Derived(member.name, coding, field.number); });
        if (Extract(Placed(field.number, member), member) == field.number) continue;
        io_.Require(false,
                    fmt::format("{} does not fit in {} bits", member.name, member.bit_count));
      }
    }
  }

  [[gnu::noinline]] void WalkList(const Node& node, std::string_view name, Slot& slot) {
    const Length& length = node.length;
    const ItemCoding item{*this, *node.inner};
    List<Slot> items = slot.items();
    if (length.bound == Bound::kPrefix) {
      size_t count = items.size();
      io_.Framing(name, PrefixCoding{length.prefix, slot.spelling}, count);
      io_.Items(name, item, items, count);
    } else if (length.bound == Bound::kUntil) {
      io_.ItemsUntil(name, item, items, static_cast<uint8_t>(length.number));
    } else if (length.bound == Bound::kWhile) {
      io_.ItemsWhile(name, item, items, [&](const Slot& last) {
        const Scope scope{&last, nullptr};
        const Slot* more = Resolve(length.field, &scope);
        return more != nullptr && NumberAt(length.field, *more) != 0;
      });
    } else {
      WalkStatedItems(node, name, items);
    }
    KeepItems(slot, items);
  }

  // Looks ahead for how many items are there. It takes no bytes.
  struct WholeItemsCoding {
    using Type = size_t;

    const Node& item;
    size_t most;
    const Scope* scope;

    size_t Read(ByteReader& in) const { return CountWholeItems(item, most, in.rest(), scope); }
    void Write(ByteWriter& /*out*/, size_t /*count*/) const {}
  };

  void WalkStatedItems(const Node& node, std::string_view name, List<Slot>& items) {
    const int64_t stated = StatedLength(node.length, scope_);
    io_.Require(stated >= 0, "a count is negative");
    const size_t most = std::max<int64_t>(stated, 0);
    size_t count = most;
    const bool may_be_cut = node.length.bound == Bound::kUpTo && !is_probe_;
    if (may_be_cut) io_.Framing(name, WholeItemsCoding{*node.inner, most, scope_}, count);
    io_.Items(name, ItemCoding{*this, *node.inner}, items, count);
    io_.Require(may_be_cut ? items.size() <= most : items.size() == most,
                "a list is not as long as its count says");
  }

  [[gnu::noinline]] void WalkOptional(const Node& node, std::string_view name, auto presence,
                                      Slot& slot) {
    bool present = slot.presence != 0;
    io_.Framing(name, presence, present);
    present = io_.Present(name, present);
    Keep<uint8_t>(slot.presence, present ? std::max<uint8_t>(slot.presence, 1) : 0);
    if (present) WalkOther(*node.inner, name, slot);
  }

  [[gnu::noinline]] void WalkMarked(const Node& node, std::string_view name, Slot& slot) {
    io_.Marked(node.mark, [&] { Walk(*node.inner, name, slot); });
    if constexpr (kReads) {
      if (IsEntityMark(node.mark)) io_.NoteEntity(slot.number, node.mark);
    }
  }

  Io& io_;
  const Scope* scope_;
  bool is_probe_;
};

size_t CountWholeItems(const Node& item, size_t most, ByteView bytes, const Scope* scope) {
  Arena arena;
  Reader probe({}, bytes, arena);
  const ByteReader& in = probe.in();
  for (size_t count = 0; count < most; ++count) {
    if (in.remaining() == 0) return count;
    Slot slot;
    if (probe.CountItems(1)) Walker(probe, scope, /*is_probe=*/true).Walk(item, "", slot);
    // An item that is wrong, and not merely cut short, is left for the real reader to report.
    if (in.failed()) return in.wanted() > 0 ? count : count + 1;
  }
  return most;
}

template <typename Io>
void Describe(Io& io, void* erased) {
  Body& body = *static_cast<Body*>(erased);
  Walker<Io>(io).Walk(*body.root, "", body.slot);
}

}  // namespace

NodeLayout::NodeLayout(const Node& root)
    : Layout{&typeid(Body),
             [](const Layout& self, Arena& arena) -> void* {
               Body& body = arena.New<Body>();
               body.root = &static_cast<const NodeLayout&>(self).root_;
               return &body;
             },
             Describe<Reader>, Describe<Writer>, Describe<Visitor>},
      root_(root) {}

Value Show(const Node& node, const Slot& slot) {
  Slot copy = slot;
  return ShowField({}, [&](Visitor& io) { Walker<Visitor>(io).Walk(node, "", copy); });
}

}  // namespace wiretape::schema
