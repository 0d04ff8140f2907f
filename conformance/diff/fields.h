// A message's fields as a flat list, which is all that a comparison sees of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/diff/field_tree.h"
#include "core/value/value.h"
#include "core/wire/leaf_numbers.h"

namespace wiretape::diff {

// One leaf that counts.
struct Field {
  // How it is compared with the field at the same place in the other run.
  enum class Sort : uint8_t {
    kExact,           // The bits, a hash of the value, must be equal.
    kNumber,          // The bits are a double, which may be within the tolerance.
    kLabel,           // The bits, a hash, must stand for the same in the other run each time.
    kEntity,          // The bits are an id, whose entities must be paired.
    kSecondId,        // The same, for an entity's other id.
    kEntityOrNumber,  // The bits must be equal, or be the ids of paired entities.
  };

  uint64_t place = 0;  // A hash of its path.
  uint64_t bits = 0;
  Sort sort = Sort::kExact;
  Meaning meaning = Meaning::kPlain;
  bool is_subject = false;  // The message is about this entity, and does not merely refer to it.
};

// The same for people.
struct ShownField {
  std::string path;  // Such as "metadata[9].value". A keyed list has keys in its brackets.
  Value value;
};

// Collects fields, and decides their Sort. It keeps its memory from one message to the next.
class FieldList {
 public:
  // What is known of a leaf before its value is looked at.
  struct Leaf {
    FieldNode& node;
    uint64_t place;
    Mark mark = Mark::kNone;
  };

  explicit FieldList(bool has_tolerance) : has_tolerance_(has_tolerance) {}

  // If `shows`, each field gets a ShownField too, which is many times slower.
  void Clear(bool shows);
  void Truncate(size_t size);

  // Each adds one field, but a vector may give one for each component. `show` gives the leaf's
  // value, and is called only if fields are shown.
  void AddNumbers(const Leaf& leaf, const LeafNumbers& numbers, FunctionRef<Value()> show);
  void AddBytes(const Leaf& leaf, ByteView bytes, bool is_uuid, FunctionRef<Value()> show);

  bool shows() const { return shows_; }
  size_t size() const { return fields.size(); }

  std::vector<Field> fields;
  std::vector<ShownField> shown;  // Empty, or one for each field.
  std::string path;               // Of the leaf that is being added, if fields are shown.

 private:
  void AddInteger(const Leaf& leaf, int64_t integer, FunctionRef<Value()> show);
  void AddReals(const Leaf& leaf, const LeafNumbers& numbers);
  void Add(const Leaf& leaf, Field::Sort sort, uint64_t bits, FunctionRef<Value()> show);

  bool has_tolerance_;
  bool shows_ = false;
};

}  // namespace wiretape::diff
