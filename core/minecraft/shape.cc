#include "core/minecraft/shape.h"

#include "core/minecraft/java_codings.h"
#include "core/wire/show.h"

namespace wiretape::minecraft {
namespace {

const Datum kNoDatum;

bool Holds(const Dependence& condition, const Datum& record) {
  if (condition.test == Dependence::kAlways) return true;
  const Datum& field = record.items[condition.field];
  switch (condition.test) {
    case Dependence::kEquals:
      return field.integer == condition.operand;
    case Dependence::kDiffers:
      return field.integer != condition.operand;
    case Dependence::kAbove:
      return field.integer > condition.operand;
    case Dependence::kAtLeast:
      return field.integer >= condition.operand;
    default:
      return field.bytes == condition.text;
  }
}

const Shape* RowOf(const Table& table, int64_t tag) {
  return tag >= 0 && tag < std::ssize(table.shapes) ? table.shapes[tag] : nullptr;
}

// An index and a tag in one byte.
struct PackedHeader {
  using Type = uint8_t;
  Datum& index;
  Datum& tag;

  uint8_t Read(ByteReader& in) const {
    const auto byte = in.Read<uint8_t>();
    index.integer = byte & 0x1f;
    tag.integer = byte >> 5;
    return byte;
  }
  void Write(ByteWriter& out, uint8_t /*unused*/) const {
    out.Write(static_cast<uint8_t>(tag.integer << 5 | index.integer));
  }
};

// Lets a datum stand behind a std::optional that says only whether it is there.
template <typename Coding>
struct Behind {
  Coding coding;
  Datum& datum;

  template <typename Io>
  void Visit(Io& io, std::string_view name, bool& /*there*/) const {
    coding.Visit(io, name, datum);
  }
};

// The coding of any shape. A member also knows its record, and so the fields before it.
struct ShapeCoding {
  using Into = Behind<ShapeCoding>;

  const Shape& shape;
  Labeller labeller;
  const Datum* record = nullptr;

  ShapeCoding With(const Shape* other) const { return {*other, labeller, record}; }
  int64_t Count() const {
    return record->items[shape.count.field].integer * shape.count.factor + shape.count.operand;
  }

  template <typename Io>
  void Visit(Io& io, std::string_view name, Datum& d) const {
    switch (shape.kind) {
      case Shape::kNothing:
        return io.Computed(name, [] { return Value(); });
      case Shape::kBoolean:
        return io.Field(name, kBool, d.integer);
      case Shape::kInt8:
        return io.Field(name, kI8, d.integer);
      case Shape::kUint8:
        return io.Field(name, kU8, d.integer);
      case Shape::kInt16:
        return io.Field(name, BigEndian<int16_t>(), d.integer);
      case Shape::kInt32:
        return io.Field(name, BigEndian<int32_t>(), d.integer);
      case Shape::kUint32:
        return io.Field(name, BigEndian<uint32_t>(), d.integer);
      case Shape::kInt64:
        return io.Field(name, BigEndian<int64_t>(), d.integer);
      case Shape::kFloat:
        return io.Field(name, BigEndian<float>(), d.f32);
      case Shape::kDouble:
        return io.Field(name, BigEndian<double>(), d.f64);
      case Shape::kVarint:
        return io.Field(name, Varint<int32_t>(), d.integer);
      case Shape::kVarlong:
        return io.Field(name, Varint<int64_t>(), d.integer);
      case Shape::kEntityVarint:
        return io.Field(name, MarkAs<Mark::kEntity>(Varint<int32_t>()), d.integer);
      case Shape::kEntityInt32:
        return io.Field(name, MarkAs<Mark::kEntity>(BigEndian<int32_t>()), d.integer);
      case Shape::kString:
        return io.Field(name, String<Varint<int32_t>>(), d.bytes);
      case Shape::kString8:
        return io.Field(name, ModifiedUtf8(), d.bytes);
      case Shape::kString16:
        return io.Field(name, Utf16String(), d.bytes);
      case Shape::kUuid:
        return io.Field(name, ExactBytes{16}, d.bytes);
      case Shape::kBytes:
        return io.Field(name, ExactBytes{Count()}, d.bytes);
      case Shape::kOldPosition:
      case Shape::kPosition:
        return io.Field(name, PackedPosition{{}, shape.kind == Shape::kPosition}, d.integer);
      case Shape::kVelocity:
        return io.Field(name, PackedVelocity(), d.bytes);
      case Shape::kTag:
        return io.Field(name, Named<Varint<int32_t>>{{}, shape.table->names}, d.integer);
      case Shape::kRecord:
        return io.Object(name, [&] { VisitMembers(io, d); });
      case Shape::kTuple:
        return io.Tuple(name, [&] { VisitMembers(io, d); });
      case Shape::kReference:
        return io.Recurse([&] { With(shape.inner).Visit(io, name, d); });
      case Shape::kList:
        return io.Field(name, ListOf{Varint<int32_t>(), With(shape.inner)}, d.items);
      case Shape::kEndedList:
        return io.ItemsUntil(name, With(shape.inner), d.items, shape.sentinel[0]);
      default:
        return VisitRarer(io, name, d);
    }
  }

  template <typename Io>
  [[gnu::noinline]] void VisitRarer(Io& io, std::string_view name, Datum& d) const {
    if (shape.kind == Shape::kNamedNbt || shape.kind == Shape::kBareNbt) {
      io.Allocate(d.nbt, 1);
      io.Field(name, NbtCoding<JavaNbtDialect>{shape.kind == Shape::kNamedNbt}, d.nbt[0]);
    } else if (shape.kind == Shape::kCountedList) {
      io.Require(Count() >= 0, "a count is negative");
      io.Items(name, With(shape.inner), d.items, std::max<int64_t>(Count(), 0));
      io.Require(std::ssize(d.items) == Count(), "a list is not as long as its count says");
    } else if (shape.kind == Shape::kCase) {
      const Table& table = *shape.table;
      const Shape* row = RowOf(table, (&d - 1)->integer);
      if (row != nullptr) return With(row).Visit(io, name, d);
      table.unknown_is_opaque ? io.GiveUp(table.if_unknown) : io.Require(false, table.if_unknown);
    } else {
      std::optional<bool> there = d.present ? std::optional(true) : std::nullopt;
      const Into inner{With(shape.inner), d};
      shape.kind == Shape::kOptional
          ? io.Field(name, OptionalOf{inner}, there)
          : io.Field(name, UnlessSentinel<Into>{shape.sentinel, inner}, there);
      if (d.present != there.has_value()) d.present = there.has_value();
    }
  }

  template <typename Io>
  void VisitMembers(Io& io, Datum& d) const {
    io.Allocate(d.items, shape.members.size());
    for (size_t i = 0; i < shape.members.size(); ++i) {
      const Shape::Member& member = shape.members[i];
      const ShapeCoding coding{*member.shape, labeller, &d};
      if (i + 1 < shape.members.size() && shape.members[i + 1].shape->kind == Shape::kPackedTag) {
        VisitPackedTag(io, shape.members[i + 1], d.items[i], d.items[i + 1]);
        ++i;
      } else if (member.condition.test == Dependence::kAlways) {
        coding.Visit(io, member.name, d.items[i]);
      } else {
        const bool holds = Holds(member.condition, d);
        std::optional<bool> there = holds ? std::optional(true) : std::nullopt;
        io.Maybe(member.name, Into{coding, d.items[i]}, there, holds);
        io.Require(holds || !there, "a field is given, but an earlier one rules it out");
      }
    }
    if (shape.kind == Shape::kRecord) io.Label("means", [&] { return labeller({&shape, &d}); });
  }

  template <typename Io>
  static void VisitPackedTag(Io& io, const Shape::Member& member, Datum& index, Datum& tag) {
    uint8_t header = 0;
    io.Framing(member.name, PackedHeader{index, tag}, header);
    io.Derived("index", kU8, index.integer);
    io.Derived(member.name, Named<Fixed<uint8_t>>{{}, member.shape->table->names}, tag.integer);
    io.Require(index.integer < 32, "an index must be below 32");
  }
};

}  // namespace

template <typename Io>
void Describe(Io& io, Shaped& m) {
  ShapeCoding{*m.shape, m.labeller}.VisitMembers(io, m.datum);
}

const Layout& ShapedLayoutFunctions() { return kLayoutOf<Shaped>; }

Fields::Fields(const Shape* shape, const Datum* datum) : shape_(shape), datum_(datum) {
  while (shape_ != nullptr &&
         (shape_->kind == Shape::kReference || shape_->kind == Shape::kOptional ||
          shape_->kind == Shape::kSentinel)) {
    shape_ = shape_->kind == Shape::kReference || datum->present ? shape_->inner : nullptr;
  }
  if (shape_ == nullptr) datum_ = &kNoDatum;
}

Fields Fields::operator[](std::string_view name) const {
  for (size_t i = 0; i < size() && i < shape_->members.size(); ++i) {
    if (shape_->members[i].name == name) return (*this)[i];
  }
  return {nullptr, nullptr};
}

Fields Fields::operator[](size_t index) const {
  if (index >= size()) return {nullptr, nullptr};
  const Datum* item = &datum_->items[index];
  if (shape_->members.empty()) return {shape_->inner, item};
  const Shape::Member& member = shape_->members[index];
  if (!Holds(member.condition, *datum_)) return {nullptr, nullptr};
  return {member.shape->kind == Shape::kCase ? RowOf(*member.shape->table, (item - 1)->integer)
                                             : member.shape,
          item};
}

double Fields::number() const {
  if (shape_ != nullptr && shape_->kind == Shape::kFloat) return datum_->f32;
  return shape_ != nullptr && shape_->kind == Shape::kDouble ? datum_->f64
                                                             : static_cast<double>(datum_->integer);
}

std::string_view Fields::tag_name() const {
  return shape_ != nullptr && shape_->table != nullptr &&
                 RowOf(*shape_->table, integer()) != nullptr
             ? shape_->table->names[integer()]
             : "";
}

std::array<double, 3> Fields::vector() const {
  if (shape_ != nullptr && shape_->kind == Shape::kVelocity) return PackedVelocity::Unpack(bytes());
  if (shape_ != nullptr &&
      (shape_->kind == Shape::kOldPosition || shape_->kind == Shape::kPosition)) {
    const auto [x, y, z] = PackedPosition{{}, shape_->kind == Shape::kPosition}.Unpack(integer());
    return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
  }
  return {(*this)[0].number(), (*this)[1].number(), (*this)[2].number()};
}

Value Fields::Show() const {
  if (shape_ == nullptr) return {};
  Datum copy = *datum_;
  return ShowField({}, [&](Visitor& io) { ShapeCoding{*shape_, nullptr}.Visit(io, "", copy); });
}

}  // namespace wiretape::minecraft
