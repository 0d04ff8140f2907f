#include "conformance/diff/fields.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "conformance/diff/mix.h"
#include "core/base/hash.h"
#include "core/value/field_path.h"
#include "core/value/spelling.h"

namespace wiretape::diff {
namespace {

// All NaNs mean the same, and so do 0 and -0.
uint64_t BitsOfReal(double real) {
  if (std::isnan(real)) real = std::numeric_limits<double>::quiet_NaN();
  return real == 0 ? 0 : std::bit_cast<uint64_t>(real);
}

bool IsLabel(Meaning meaning) { return meaning == Meaning::kLabel || meaning == Meaning::kTopic; }

}  // namespace

void FieldList::Clear(bool shows) {
  shows_ = shows;
  fields.clear();
  shown.clear();
  path.clear();
}

void FieldList::Truncate(size_t size) {
  fields.resize(size);
  if (shows_) shown.resize(size);
}

void FieldList::AddNumbers(const Leaf& leaf, const LeafNumbers& numbers,
                           FunctionRef<Value()> show) {
  if (leaf.node.meaning == Meaning::kPresence) {
    Add(leaf, Field::Sort::kExact, 0, [] { return Value("present"); });
  } else if (numbers.kind == LeafNumbers::Kind::kReals) {
    AddReals(leaf, numbers);
  } else if (numbers.kind == LeafNumbers::Kind::kEntity) {
    Add(leaf, Field::Sort::kEntity, numbers.integer, show);
  } else {
    AddInteger(leaf, numbers.integer, show);
  }
}

void FieldList::AddInteger(const Leaf& leaf, int64_t integer, FunctionRef<Value()> show) {
  using Sort = Field::Sort;
  const auto bits = static_cast<uint64_t>(integer);
  const Meaning meaning = leaf.node.meaning;
  const bool is_marked = IsEntityMark(leaf.mark);
  if (meaning == Meaning::kPlain && !is_marked) {
    Add(leaf, Sort::kExact, bits, show);
    return;
  }
  if (meaning == Meaning::kQuantity) {
    const uint64_t real = BitsOfReal(static_cast<double>(integer));
    Add(leaf, has_tolerance_ ? Sort::kNumber : Sort::kExact, real, show);
    return;
  }

  // A field without a mark has 0 for none, and one with a mark has the protocol's own number.
  const bool is_none = bits == leaf.node.codec->traits().no_entity || (bits == 0 && !is_marked);
  if (meaning == Meaning::kEntityOrNumber) {
    Add(leaf, Sort::kEntityOrNumber, bits, show);
  } else if (is_none) {
    Add(leaf, Sort::kExact, bits, show);
  } else if (meaning == Meaning::kSecondId) {
    Add(leaf, Sort::kSecondId, bits, show);
  } else if (is_marked || meaning == Meaning::kEntityOrZero) {
    Add(leaf, Sort::kEntity, bits, show);
  } else if (meaning == Meaning::kEntityPlusOne) {
    Add(leaf, Sort::kEntity, bits - 1, show);
  } else {
    Add(leaf, IsLabel(meaning) ? Sort::kLabel : Sort::kExact, bits, show);
  }
}

void FieldList::AddReals(const Leaf& leaf, const LeafNumbers& numbers) {
  const std::span reals = std::span(numbers.reals).first(numbers.real_count);
  const bool is_tolerated = has_tolerance_ && leaf.node.meaning != Meaning::kPlace;
  uint64_t hash = 0;
  for (size_t i = 0; i < reals.size(); ++i) {
    if (!leaf.node.named_items.empty() && leaf.node.ItemAt(std::to_string(i)).is_ignored) continue;
    if (!is_tolerated && !shows_) {
      hash = Mix(hash, BitsOfReal(reals[i]));
      continue;
    }
    Add({leaf.node, Mix(leaf.place, i)}, Field::Sort::kNumber, BitsOfReal(reals[i]),
        [&] { return ToValue(reals[i]); });
    if (shows_ && reals.size() > 1) shown.back().path = ItemPath(path, i);
  }
  if (!is_tolerated && !shows_) Add(leaf, Field::Sort::kExact, hash, [] { return Value(); });
}

void FieldList::AddBytes(const Leaf& leaf, ByteView bytes, bool is_uuid,
                         FunctionRef<Value()> show) {
  // An empty label, or a UUID of zeros, stands for none.
  const bool is_label = (is_uuid || IsLabel(leaf.node.meaning)) &&
                        std::ranges::any_of(bytes, [](uint8_t byte) { return byte != 0; });
  Add(leaf, is_label ? Field::Sort::kLabel : Field::Sort::kExact, Hash(bytes), show);
}

void FieldList::Add(const Leaf& leaf, Field::Sort sort, uint64_t bits, FunctionRef<Value()> show) {
  const bool is_id = sort == Field::Sort::kEntity || sort == Field::Sort::kSecondId;
  // Built in place, since copying what was just written stalls the processor.
  Field& field = fields.emplace_back();
  field.place = leaf.node.meaning == Meaning::kPlace ? leaf.node.axis_hash : leaf.place;
  field.bits = bits;
  field.sort = sort;
  field.meaning = leaf.node.meaning;
  field.is_subject = is_id && leaf.mark == Mark::kEntity;
  if (shows_) shown.push_back({path, show()});
}

}  // namespace wiretape::diff
