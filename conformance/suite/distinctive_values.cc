#include "conformance/suite/distinctive_values.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/schema/integers.h"
#include "core/value/field_path.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

constexpr std::array kIntegerWidths = {64, 32, 16, 8};

constexpr Grade kMayBeRendered = Recommended(
    OwnResult::kUnknown, "an implementation may refuse the value, or hold it in another form");

// An integer of that width whose bytes all differ, and have neither end of their range.
uint64_t DistinctBytes(Random& random, int width) {
  constexpr uint64_t kLeastByte = 0x21;
  constexpr uint64_t kByteValues = 0x50;
  std::set<uint64_t> used;
  uint64_t bits = 0;
  while (std::ssize(used) < width / 8) {
    const uint64_t byte = kLeastByte + random.Below(kByteValues);
    if (used.insert(byte).second) bits = bits << 8 | byte;
  }
  return bits;
}

// An odd number of 2^-places, so that it needs all of those places.
double Fraction(Random& random, int64_t least, int64_t most, int places) {
  const int64_t steps = random.Between(least << places, most << places) | 1;
  return static_cast<double>(steps) / static_cast<double>(int64_t{1} << places);
}

// The first needs a double, the second a float, and the third fits a half. The last two could be
// angles in degrees.
std::array<double, 3> DistinctiveReals(Random& random) {
  const double wide = Fraction(random, 1 << 20, 1 << 22, 6);
  const double single = Fraction(random, 16, 88, 10);
  return {wide, single, Fraction(random, 16, 63, 4)};
}

// Visits each leaf with its path, such as "data[2].value", until `visit` returns true.
bool AnyLeafOf(const Value& value, const std::string& path,
               FunctionRef<bool(const std::string&, const Value&)> visit) {
  if (!value.is_array() && !value.is_object()) return visit(path, value);
  for (size_t i = 0; i < value.size(); ++i) {
    const std::string inner =
        value.is_array() ? ItemPath(path, i) : MemberPath(path, value.keys()[i]);
    if (AnyLeafOf(value.items()[i], inner, visit)) return true;
  }
  return false;
}

// Nothing if the fields have no leaf there.
std::optional<Value> LeafAt(const Value& fields, const std::string& path) {
  std::optional<Value> found;
  AnyLeafOf(fields, "", [&](const std::string& at, const Value& leaf) {
    if (at == path) found = leaf;
    return found.has_value();
  });
  return found;
}

std::string DecimalOf(const Value& integer) {
  return integer.is_string() ? integer.text() : std::to_string(integer.integer());
}

class Distinguisher {
 public:
  Distinguisher(const Codec& codec, Context context, const SuitePart& part,
                FunctionRef<Random(std::string_view)> random_for)
      : codec_(codec), context_(context), part_(part), random_for_(random_for) {}

  void AddModel(ByteView bytes) {
    const Inspection model = codec_.Inspect(context_, bytes, Codec::Detail::kSpans);
    if (model.outcome != Outcome::kOk || !model.parts.empty()) return;
    marks_.clear();
    for (const FieldSpan& span : model.spans) marks_[span.path.ToString()] = span.mark;
    content_ = Value::Object(
        {{"message", model.type->name}, {"fields", codec_.Inspect(context_, bytes).fields}});
    Visit(*content_.Find("fields"), {});
  }

  std::vector<DistinctiveVariant> variants;

 private:
  struct Place {
    std::string path;       // In this model.
    std::string family;     // The same for all items of a list, so that only the first is varied.
    std::string_view name;  // Of the innermost member.
  };

  void Visit(Value& value, const Place& place) {
    if (value.is_array() || value.is_object()) {
      for (size_t i = 0; i < value.size(); ++i) Visit(value.items()[i], PlaceIn(value, i, place));
      return;
    }
    if (value.is_null() || varied_.contains(place.family)) return;
    const size_t before = variants.size();
    const Value original = value;
    Vary(value, place);
    value = original;
    if (variants.size() > before) varied_.insert(place.family);
  }

  // Each component of a vector is varied, and an entry's value for each of its types.
  static Place PlaceIn(const Value& parent, size_t index, const Place& outer) {
    if (parent.is_array()) {
      const bool is_component =
          parent.items()[index].is_number() && parent.size() <= LeafNumbers::kMostReals;
      return {ItemPath(outer.path, index),
              is_component ? fmt::format("{}.{}", outer.family, index) : outer.family, outer.name};
    }
    const std::string& key = parent.keys()[index];
    const std::string& type = parent["type"].text();
    return {MemberPath(outer.path, key),
            MemberPath(outer.family, key == "value" && !type.empty() ? type : key), key};
  }

  void Vary(Value& field, const Place& place) {
    Random random = random_for_(place.family);
    if (field.kind() == Value::Kind::kReal) {
      VaryReal(field, place, random);
    } else if (field.kind() == Value::Kind::kInteger || field.style() == Value::Style::kNumber) {
      VaryInteger(field, place, random);
    } else if (field.is_string() && field.style() == Value::Style::kText) {
      const Value text = fmt::format("é名{}", DistinctBytes(random, 32));
      Add(field, place, "text", text, part_.reads_any_value ? kRequired : kMayBeRendered);
    }
  }

  void VaryReal(Value& field, const Place& place, Random& random) {
    for (const double real : DistinctiveReals(random)) {
      if (Add(field, place, "real", real, kRequired)) return;
    }
  }

  // A narrow integer is often an enum, flags or an angle, which implementations hold as they like.
  void VaryInteger(Value& field, const Place& place, Random& random) {
    const auto mark = marks_.find(place.path);
    const bool is_id = mark != marks_.end() && IsEntityMark(mark->second);
    const bool is_quantity = Has(part_.hints.quantities, place.name);
    for (const int width : kIntegerWidths) {
      if (width == 8 && !is_quantity) return;
      const bool takes_any = is_quantity ? width >= 16 : part_.reads_any_value && width >= 32;
      const Grade grade = takes_any ? kRequired : kMayBeRendered;
      const uint64_t bits = DistinctBytes(random, width);
      if (!Add(field, place, "positive", Value::Wide(bits), is_id ? kRequired : grade)) continue;

      const uint64_t high = bits | uint64_t{1} << (width - 1);
      const Value negative = Value::Wide(schema::SignExtended(high, width));
      if (!Add(field, place, "top-bit", negative, grade))
        Add(field, place, "top-bit", Value::Wide(high), grade);
      return;
    }
  }

  // Returns whether the field can hold the value, in a message that is still canonical.
  bool Add(Value& field, const Place& place, std::string_view sort, const Value& value,
           Grade grade) {
    field = value;
    Result<Buffer> bytes = codec_.EncodeFields(context_, content_);
    if (!bytes) return false;
    const Inspection message = codec_.Inspect(context_, *bytes);
    const std::optional<Value> kept = LeafAt(message.fields, place.path);
    if (message.outcome != Outcome::kOk || !kept) return false;
    const bool is_integer = value.style() == Value::Style::kNumber;
    if (is_integer ? DecimalOf(*kept) != value.text() : *kept != value) return false;

    // What "decode" need not give exactly, because implementations keep another form, is not
    // sought.
    Value compared = message.fields;
    grade = Weaker(grade, part_.grade(message, context_, Operation::kDecode, compared));
    if (LeafAt(compared, place.path) != kept) return true;

    variants.push_back({.name = fmt::format("{}-{}", place.family, sort),
                        .bytes = std::move(*bytes),
                        .sought = {.path = place.path, .value = value, .units = part_.units},
                        .grade = grade});
    return true;
  }

  const Codec& codec_;
  Context context_;
  const SuitePart& part_;
  FunctionRef<Random(std::string_view)> random_for_;
  Value content_;
  std::map<std::string, Mark> marks_;  // Of the model's fields, by path.
  std::set<std::string> varied_;
};

}  // namespace

std::vector<DistinctiveVariant> DistinctiveVariants(
    const Codec& codec, Context context, const SuitePart& part, std::span<const Buffer> models,
    FunctionRef<Random(std::string_view)> random_for) {
  Distinguisher distinguisher(codec, context, part, random_for);
  for (const Buffer& model : models) distinguisher.AddModel(model);
  return std::move(distinguisher.variants);
}

}  // namespace wiretape
