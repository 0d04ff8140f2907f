#include "core/schema/walker.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/schema/leaf_codings.h"
#include "core/schema/native.h"
#include "core/schema/rare_codings.h"
#include "core/visitors/show.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

uint64_t MaskOf(const Member& member) { return UINT64_MAX >> (64 - member.bit_count); }

int64_t Extract(uint64_t word, const Member& member) {
  const uint64_t bits = word >> member.first_bit & MaskOf(member);
  return member.node->Unmarked().format.is_signed ? SignExtended(bits, member.bit_count)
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

  void WalkMessage(Body& body) {
    options_ = &body.layout->options();
    size_t start = 0;
    if constexpr (kWrites) start = io_.out().size();
    Walk(*body.root, "", body.slot);
    if constexpr (kWrites) {
      if (length_field_.node != nullptr) InsertMessageLength(start);
    }
  }

  // Walks a section as it is when nothing is said of it.
  void WalkDefaults(const Node& section) {
    const bool was_at_defaults = std::exchange(is_at_defaults_, true);
    is_last_ = false;
    Slot untouched;
    WalkOther(section, "", untouched);
    is_at_defaults_ = was_at_defaults;
  }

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

  // The slots of a record's, a tuple's or bits' members. New ones have their defaults.
  List<Slot> MembersOf(const Node& node, Slot& slot) {
    const bool needs_defaults = !kReads && node.has_defaults && slot.size == 0;
    const List<Slot> slots = SlotsOf(slot, node.members.size());
    if (needs_defaults) [[unlikely]] {
      for (size_t i = 0; i < slots.size(); ++i) slots[i] = node.members[i].initial.value_or(Slot());
    }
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
        WalkBoolean(node, name, slot);
        return;
      case Kind::kInteger:
        WalkLoneInteger(node, name, slot);
        return;
      case Kind::kFloat:
        if (node.format.bits == 16 || node.format.is_packed()) {
          WalkOfUsers(node, name, slot);
          return;
        }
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
        if (node.format.is_packed()) {
          WalkOptional(node, name, BitCoding(), slot);
          return;
        }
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
        WalkSized(node, name, slot);
        return;
      case Kind::kTrusted:
        if (io_.Trust()) WalkOther(*node.inner, name, slot);
        return;
      case Kind::kRecursion:
        WalkRecursion(node, name, slot);
        return;
      case Kind::kOpaque:
        io_.TreatRestAsOpaque(node.cause);
        return;
      case Kind::kInvalid:
        io_.Require(false, node.cause);
        return;
      case Kind::kNothing:
        if (!node.is_spread) io_.Computed(name, [] { return Value(); });
        return;
      default:
        WalkOfUsers(node, name, slot);
    }
  }

  // The kinds that no built-in schema has.
  [[gnu::noinline]] void WalkOfUsers(const Node& node, std::string_view name, Slot& slot) {
    switch (node.kind) {
      case Kind::kFloat:
        io_.Field(name, RealBitsCoding{node.format}, slot.number);
        return;
      case Kind::kScaled:
        io_.Field(name, ScaledCoding{node, slot.spelling}, slot.number);
        return;
      case Kind::kUtf16:
        WalkBytes(name, Utf16Coding{node, StatedSizeOf(node), slot.spelling}, slot);
        return;
      case Kind::kConstant:
        io_.Framing(name, ConstantCoding{node, slot.spelling}, slot.number);
        return;
      case Kind::kStream:
        MarkStream(name, node.bit_order);
        WalkOther(*node.inner, name, slot);
        MarkStream(name, BitOrder::kNoStream);
        return;
      case Kind::kAlign:
        MarkStream("align", std::nullopt);
        return;
      default:  // It is the length of the message.
        io_.Framing(
            name,
            MessageLengthCoding{node, slot.spelling, options_ != nullptr && !options_->is_header},
            slot.number);
        if constexpr (kWrites) length_field_ = {&node, slot.spelling, io_.out().size()};
    }
  }

  void MarkStream(std::string_view name, std::optional<BitOrder> order) {
    bool nothing = false;
    io_.Framing(name, StreamCoding{order}, nothing);
  }

  // `start` is where the message starts in the output.
  [[gnu::noinline]] void InsertMessageLength(size_t start) {
    auto& [node, spelling, offset] = length_field_;
    ByteWriter& out = io_.out();
    const size_t end = out.size();
    const bool is_whole = node->kind == Kind::kWholeLength;
    const size_t counted = is_whole ? end - start + node->length.prefix.bits / 8 : end - offset;
    PrefixCoding{node->length, spelling}.Write(out, counted + io_.tail().size());
    out.MoveEndBack(end, offset);
  }

  void WalkSized(const Node& node, std::string_view name, Slot& slot) {
    const bool was_last = std::exchange(is_last_, true);
    const bool was_in_sized = std::exchange(is_in_sized_, true);
    io_.Sized(name, PrefixCoding{node.length, slot.spelling},
              [&] { WalkOther(*node.inner, name, slot); });
    is_in_sized_ = was_in_sized;
    is_last_ = was_last;
  }

  void WalkRecursion(const Node& node, std::string_view name, Slot& slot) {
    if (is_at_defaults_) return;  // They might never end.
    levels_ += node.breadth;
    io_.Require(levels_ <= kMaxNesting, "nested deeper than the limit of 512 levels");
    if (levels_ <= kMaxNesting) io_.Recurse([&] { WalkOther(*node.inner, name, slot); });
    levels_ -= node.breadth;
  }

  [[gnu::noinline]] void WalkBoolean(const Node& node, std::string_view name, Slot& slot) {
    if (node.format.is_packed()) {
      io_.Field(name, BitCoding(), slot.number);
      return;
    }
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
      if (node.names != nullptr) {
        io_.WithNames({node.names->entries, node.is_flags}, [&] {
          const auto visit = [&] { io_.Field(name, coding, slot.number); };
          if (node.is_flags) {
            visit();
          } else {
            io_.WithKnownValues(node.names->numbers, visit);
          }
        });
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
    WalkBytes(name, RunCoding<kContent>{node.length, StatedSizeOf(node), slot.spelling}, slot);
  }

  int64_t StatedSizeOf(const Node& run) const {
    const bool is_stated = run.length.bound == Bound::kFixed || run.length.bound == Bound::kField;
    return is_stated ? StatedLength(run.length, scope_) : 0;
  }

  void WalkNative(const Native& native, std::string_view name, Slot& slot) {
    if constexpr (kReads) native.read(io_, slot);
    if constexpr (kWrites) native.write(io_, slot);
    if constexpr (kVisits) native.visit(io_, name, slot);
  }

  [[gnu::noinline]] void WalkRecord(const Node& node, Slot& slot) {
    const List<Slot> fields = MembersOf(node, slot);
    const Scope scope{fields.begin(), scope_};
    scope_ = &scope;
    const bool is_last = std::exchange(is_last_, false);
    Slot* field = fields.begin();
    for (const Member& member : std::span(node.members).first(fields.size() - node.section_count)) {
      if (has_failed()) break;
      if (field + 1 == fields.end()) is_last_ = is_last;
      WithKnownValues(member.known_values, [&] {
        if (member.condition.empty()) {
          Walk(*member.node, member.name, *field);
          return;
        }
        WalkConditional(member, *field);
      });
      ++field;
    }
    if (node.section_count > 0) [[unlikely]] {
      WalkSections(std::span(node.members).last(node.section_count),
                   fields.end() - node.section_count, is_last);
    }
    is_last_ = is_last;
    scope_ = scope.outer;
  }

  // Sections can be left out only if nothing follows them.
  [[gnu::noinline]] void WalkSections(std::span<const Member> sections, Slot* slots, bool is_last) {
    std::optional<size_t> needless_from;  // In the Writer's output.
    for (size_t i = 0; i < sections.size() && !has_failed(); ++i) {
      is_last_ = is_last && i + 1 == sections.size();
      if (!is_last) {
        MarkStream("section", std::nullopt);
        WalkOther(*sections[i].node, "", slots[i]);
      } else if constexpr (kWrites) {
        io_.out().Align();
        const size_t start = io_.out().size();
        const bool is_needed = WriteSection(sections[i], slots[i]);
        needless_from = is_needed ? std::nullopt : std::optional(needless_from.value_or(start));
      } else {
        WalkSectionIfSent(*sections[i].node, slots[i]);
      }
    }
    if constexpr (kWrites) {
      if (needless_from) io_.out().Truncate(*needless_from);
      io_.out().Align();
    }
  }

  void WalkSectionIfSent(const Node& section, Slot& slot) {
    bool is_absent = false;
    io_.Framing("section", AbsenceCoding(), is_absent);
    if (is_absent) io_.CountValues(section.breadth);
    if constexpr (kReads) {
      slot.presence = is_absent ? Slot::kSectionAbsent : Slot::kSectionSent;
    } else if (is_absent) {
      ShowDefaults(section);
    } else if (slot.presence == Slot::kSectionAbsent) {
      WalkDefaults(section);
      return;
    }
    if (!is_absent) WalkOther(section, "", slot);
  }

  // For a job that reads, and so has no bytes to take the fields from.
  void ShowDefaults(const Node& section) {
    const Value fields = ShowField({}, [&](Visitor& shower) {
      shower.Object("", [&] { Walker<Visitor>(shower, scope_).WalkDefaults(section); });
    });
    for (size_t i = 0; i < fields.size(); ++i)
      io_.Computed(fields.keys()[i], [&] { return fields.items()[i]; });
  }

  // Returns whether it must be sent for its own sake.
  bool WriteSection(const Member& section, Slot& slot) {
    if (slot.presence == Slot::kSectionAbsent) return false;
    ByteWriter& out = io_.out();
    const size_t start = out.size();
    WalkOther(*section.node, "", slot);
    const bool precedes_tail = !io_.tail().empty() && !is_in_sized_;
    if (slot.presence == Slot::kSectionSent || section.section == Section::kAlwaysSent ||
        precedes_tail) {
      return true;
    }
    ByteWriter defaults;
    defaults.SetBitOrder(out.bit_order());
    Writer writer({}, defaults, {});
    Walker(writer, scope_).WalkDefaults(*section.node);
    return !Equal(out.bytes().subspan(start), defaults.bytes());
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
    const List<Slot> items = MembersOf(node, slot);
    const bool was_last = std::exchange(is_last_, false);
    for (size_t i = 0; i < items.size() && !has_failed(); ++i) {
      Walk(*node.members[i].node, "", items[i]);
    }
    is_last_ = was_last;
  }

  // The word is framing, and the fields are derived from it.
  [[gnu::noinline]] void WalkBits(const Node& node, Slot& slot) {
    const List<Slot> fields = MembersOf(node, slot);
    uint64_t packed = 0;
    for (size_t i = 0; i < fields.size(); ++i) packed |= Placed(fields[i].number, node.members[i]);
    auto word = static_cast<int64_t>(packed);
    io_.Framing(node.members.back().name, IntegerCoding{node.format, slot.spelling}, word);
    for (size_t i = 0; i < fields.size(); ++i) {
      const Member& member = node.members[i];
      Slot& field = fields[i];
      Keep(field.number, Extract(word, member));
      if (member.is_message_id) continue;
      if (kVisits || member.node->is_wrapper()) WalkFieldOfBits(member, *member.node, field);
    }
  }

  // `node` is the member's, or lies within its marks.
  void WalkFieldOfBits(const Member& member, const Node& node, Slot& field) {
    if (node.is_wrapper()) {
      WithMark(node, field, [&] { WalkFieldOfBits(member, *node.inner, field); });
      return;
    }
    if constexpr (kVisits) {
      const IntegerCoding coding{node.format, field.spelling,
                                 node.shows_names ? node.names : nullptr};
      const Visitor::Names names{node.names != nullptr
                                     ? std::span<const NamedNumber>(node.names->entries)
                                     : std::span<const NamedNumber>()};
      WithKnownValues(member.known_values, [&] {
        io_.WithNames(names, [&] { io_.Derived(member.name, coding, field.number); });
      });
      if (Extract(Placed(field.number, member), member) == field.number) return;
      io_.Require(false, fmt::format("{} does not fit in {} bits", member.name, member.bit_count));
    }
  }

  [[gnu::noinline]] void WalkList(const Node& node, std::string_view name, Slot& slot) {
    const Length& length = node.length;
    const ItemCoding item{*this, *node.inner};
    List<Slot> items = slot.items();
    const bool was_last = std::exchange(is_last_, false);
    if (length.bound == Bound::kPrefix) {
      size_t count = items.size();
      io_.Framing(name, PrefixCoding{length, slot.spelling}, count);
      io_.Items(name, item, items, count);
    } else if (length.bound == Bound::kUntil) {
      io_.ItemsUntil(name, item, items, static_cast<uint8_t>(length.number));
    } else if (length.bound == Bound::kWhile) {
      io_.ItemsWhile(name, item, items, [&](const Slot& last) {
        const Scope scope{&last, nullptr};
        const Slot* more = Resolve(length.field, &scope);
        return more != nullptr && NumberAt(length.field, *more) != 0;
      });
    } else if (length.bound == Bound::kRest) {
      WalkItemsToTheEnd(item, name, items);
    } else {
      WalkStatedItems(node, name, items);
    }
    is_last_ = was_last;
    KeepItems(slot, items);
  }

  [[gnu::noinline]] void WalkItemsToTheEnd(const ItemCoding& item, std::string_view name,
                                           List<Slot>& items) {
    if constexpr (kReads) {
      while (io_.in().remaining() > 0 && io_.AllowItems(1))
        Walk(item.node, "", io_.arena().Append(items));
    } else if constexpr (kWrites) {
      io_.Items(name, item, items, items.size());
    } else {
      io_.ItemsToTheEnd(name, item, items);
    }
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
    if (is_at_defaults_ && node.length.bound == Bound::kFixed) items = io_.Allocate(items, most);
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
    WithMark(node, slot, [&] { Walk(*node.inner, name, slot); });
  }

  [[gnu::always_inline]] void WithMark(const Node& node, const Slot& slot, auto describe) {
    if (node.hint != Hint::kNone) {
      if constexpr (kVisits) io_.Hinted(node.hint, describe);
      if constexpr (!kVisits) describe();
      return;
    }
    io_.Marked(node.mark, describe);
    if constexpr (kReads) {
      if (!IsEntityMark(node.mark)) return;
      if (node.inner->kind == Kind::kInteger) {
        io_.NoteEntity(slot.number, node.mark);
      } else {
        NoteNamedEntity(node, slot);
      }
    }
  }

  [[gnu::noinline]] void NoteNamedEntity(const Node& marked, const Slot& slot) {
    const std::string name = NameIn(marked.Unmarked(), slot);
    if (name.empty() || has_failed()) return;
    EntityNames* names = options_ != nullptr ? options_->entity_names : nullptr;
    io_.NoteEntity(names != nullptr ? names->Add(name) : EntityIdNamed(name), marked.mark);
  }

  // A header's length field, which is written last.
  struct LengthField {
    const Node* node = nullptr;
    Spelling spelling;
    size_t offset = 0;
  };

  Io& io_;
  const Scope* scope_;
  bool is_probe_;
  const NodeLayout::Options* options_ = nullptr;  // Null unless it walks a whole message.
  bool is_last_ = true;                           // Nothing follows the value that is being walked.
  bool is_in_sized_ = false;
  bool is_at_defaults_ = false;  // It is within WalkDefaults.
  int64_t levels_ = 0;           // Those that the open recursions count as.
  LengthField length_field_;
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
  Walker<Io>(io).WalkMessage(*static_cast<Body*>(erased));
}

}  // namespace

NodeLayout::NodeLayout(const Node& root, Options options)
    : Layout{&typeid(Body),
             [](const Layout& self, Arena& arena) -> void* {
               Body& body = arena.New<Body>();
               body.layout = &static_cast<const NodeLayout&>(self);
               body.root = &body.layout->root_;
               return &body;
             },
             Describe<Reader>, Describe<Writer>, Describe<Visitor>},
      root_(root),
      options_(options) {}

Value Show(const Node& node, const Slot& slot) {
  Slot copy = slot;
  return ShowField({}, [&](Visitor& io) { Walker<Visitor>(io).Walk(node, "", copy); });
}

Value Show(const Node& node, const Slot& slot, const Scope* scope, ShowLeaf show_leaf) {
  Slot copy = slot;
  const auto describe = [&](Visitor& io) {
    const auto walk = [&] { Walker<Visitor>(io, scope).Walk(node, "", copy); };
    if (node.Unmarked().is_spread) {
      io.Object("", walk);
    } else {
      walk();
    }
  };
  return ShowField({}, describe, show_leaf);
}

std::string NameIn(const Node& leaf, const Slot& slot) {
  if (leaf.kind == Kind::kInteger) {
    return leaf.format.is_signed ? std::to_string(slot.number)
                                 : std::to_string(static_cast<uint64_t>(slot.number));
  }
  return NameInContent(leaf.kind == Kind::kText ? ContentKind::kUtf8 : ContentKind::kBytes,
                       AsBytes(slot.bytes()));
}

}  // namespace wiretape::schema
