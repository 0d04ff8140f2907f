// Walks a decoded message, and lists the fields that count.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/diff/field_tree.h"
#include "conformance/diff/fields.h"
#include "core/protocol/game_values.h"
#include "core/wire/visitor.h"

namespace wiretape::diff {

// A message's fields. Those of its separate items lie together, in order.
struct FlatMessage {
  struct Item {
    uint32_t index;
    size_t begin;  // Its fields.
    size_t end;
  };

  FieldList list;
  std::vector<Item> items;
  bool has_secret = false;
  // It had a keyed list, and each item of that was ignored.
  bool is_emptied = false;
};

// It serves for one message. Ignored, incidental and secret fields are left out.
class Flattener final : public Visitor {
 public:
  // It adds to `flat`. With `only_item`, the other separate items are left out.
  Flattener(Context context, Arena& arena, FieldTree& tree, FieldNode& message, FlatMessage& flat,
            std::optional<uint32_t> only_item);

  // The message's blob is then listed by its fields, if it fits its layout. It must outlive the
  // walk.
  void LayOut(const LaidOutBlob& blob) { blob_ = &blob; }

  void Object(std::string_view name, Action describe) override;
  void Tuple(std::string_view name, Action describe) override { Object(name, describe); }

 private:
  // Where in the message the walk is.
  struct Position {
    FieldNode* node;
    uint64_t place = 0;
    uint32_t next_index = 0;  // Of a list's or a tuple's next item.
  };

  // The key of the item of a keyed list that is being walked.
  struct ItemKey {
    std::optional<uint64_t> hash;
    std::string text;  // Only if it is needed.
  };

  bool FillsStruct() const override { return false; }
  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override;
  void VisitItems(std::string_view name, const AnyList& list, Extent extent) override;

  // Goes into a member, or into the next item if the name is empty, unless that is ignored.
  void Within(std::string_view name, auto describe);
  void AddLeaf(const AnyLeaf& leaf);
  // Returns whether the blob fits its layout.
  bool AddFieldsOfBlob(const LaidOutBlob& blob);
  void TakeKey(const AnyLeaf& leaf);
  void VisitPlainItems(const AnyList& list);
  void VisitKeyedItems(const AnyList& list);
  void VisitSeparateItems(const AnyList& list);
  // For an item without fields, which still makes its list longer.
  void AddPlaceholder(uint64_t place);

  FieldTree& tree_;
  FlatMessage& flat_;
  FieldList& list_;
  std::optional<uint32_t> only_item_;
  Position at_;
  ItemKey* key_ = nullptr;
  const LaidOutBlob* blob_ = nullptr;
  bool has_unnumbered_item_ = false;  // The next item's index is no part of its path.
};

}  // namespace wiretape::diff
