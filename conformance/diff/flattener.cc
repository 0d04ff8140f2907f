#include "conformance/diff/flattener.h"

#include <algorithm>
#include <utility>

#include "conformance/diff/mix.h"
#include "core/base/hash.h"
#include "core/codec/entity_id.h"
#include "core/wire/reader.h"

namespace wiretape::diff {
namespace {

// A longer list is compared in order, since looking for repeated keys would take too long.
constexpr size_t kLongestKeyedList = 1024;

}  // namespace

Flattener::Flattener(Context context, Arena& arena, FieldTree& tree, FieldNode& message,
                     FlatMessage& flat, std::optional<uint32_t> only_item)
    : Visitor(context, arena),
      tree_(tree),
      flat_(flat),
      list_(flat.list),
      only_item_(only_item),
      at_{&message} {}

[[gnu::always_inline]] inline void Flattener::Within(std::string_view name, auto describe) {
  FieldNode* const outer_node = at_.node;
  const uint64_t outer_place = at_.place;
  uint32_t next_index = at_.next_index;
  const size_t path_size = list_.path.size();
  if (!name.empty()) {
    at_.node = &tree_.Child(*outer_node, name);
    at_.place = Mix(outer_place, at_.node->name_hash);
    if (list_.shows()) list_.path.append(path_size > 0 ? "." : "").append(name);
  } else if (has_unnumbered_item_) {
    has_unnumbered_item_ = false;
  } else {
    if (!outer_node->named_items.empty())
      at_.node = &outer_node->ItemAt(std::to_string(next_index));
    at_.place = Mix(outer_place, next_index);
    if (list_.shows()) list_.path += fmt::format("[{}]", next_index);
    ++next_index;
  }
  at_.next_index = 0;
  if (!at_.node->is_ignored) describe();
  at_ = {outer_node, outer_place, next_index};
  if (list_.shows()) list_.path.resize(path_size);
}

void Flattener::Object(std::string_view name, Action describe) { Within(name, describe); }

void Flattener::VisitLeaf(std::string_view name, const AnyLeaf& leaf) {
  if (key_ != nullptr && !key_->hash && !name.empty() && name == at_.node->item_key) {
    TakeKey(leaf);
    return;
  }
  Within(name, [&] {
    const bool is_blob = blob_ != nullptr && name == blob_->field;
    if (!is_blob || !AddFieldsOfBlob(*std::exchange(blob_, nullptr))) AddLeaf(leaf);
  });
}

bool Flattener::AddFieldsOfBlob(const LaidOutBlob& blob) {
  Reader reader({}, blob.bytes, arena_);
  reader.LimitValues(MaxLoadedValues(blob.bytes.size()));
  void* body = blob.layout->New(arena_);
  blob.layout->read(reader, body);
  if (reader.in().failed()) return false;
  const auto add = [&](std::string_view name, ByteView bytes, const Value& shown) {
    Within(name, [&] {
      list_.AddBytes({*at_.node, at_.place}, bytes, /*is_uuid=*/false, [&] { return shown; });
    });
  };
  add(blob.sort, AsBytes(blob.name), blob.name);
  blob.layout->visit(*this, body);
  const ByteView tail = reader.in().rest();
  if (!tail.empty()) add("tail", tail, Value::Hex(tail));
  return true;
}

void Flattener::AddLeaf(const AnyLeaf& leaf) {
  const FieldList::Leaf where{*at_.node, at_.place, leaf.mark()};
  if (where.mark == Mark::kSecret) {
    flat_.has_secret = true;
    return;
  }
  if (hint() == Hint::kIncidental || hint() == Hint::kReserved) return;
  if (hint() == Hint::kKind) where.node.meaning = Meaning::kKind;
  const auto show = [&] { return leaf.Show(); };
  if (const LeafNumbers numbers = leaf.numbers(); numbers.kind != LeafNumbers::Kind::kNone) {
    list_.AddNumbers(where, numbers, show);
    return;
  }
  if (const ContentKind kind = leaf.content_kind(); kind != ContentKind::kNumbers) {
    const std::string entity = IsEntityMark(where.mark) ? NameInContent(kind, leaf.content()) : "";
    if (entity.empty()) {
      list_.AddBytes(where, leaf.content(), kind == ContentKind::kUuid, show);
    } else {
      list_.AddNumbers(where, NumbersOf(EntityIdNamed(entity)), show);
    }
    return;
  }
  thread_local ByteWriter written;
  written.Clear();
  leaf.Write(written);
  list_.AddBytes(where, written.bytes(), /*is_uuid=*/false, show);
}

void Flattener::TakeKey(const AnyLeaf& leaf) {
  const LeafNumbers numbers = leaf.numbers();
  const bool is_integer = numbers.kind == LeafNumbers::Kind::kInteger;
  key_->hash = is_integer ? numbers.integer : Hash(leaf.content());
  if (!list_.shows() && at_.node->named_items.empty()) return;

  const Value key = leaf.Show();
  key_->text = key.is_string() ? key.text() : std::to_string(numbers.integer);
  at_.node = &at_.node->ItemAt(key_->text);
}

void Flattener::VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) {
  // A list inside a list has the node of the outer one, but not its meaning.
  const bool is_named = !name.empty();
  Within(name, [&] {
    const Meaning meaning = is_named ? at_.node->meaning : Meaning::kPlain;
    if (meaning == Meaning::kSeparateItems) {
      VisitSeparateItems(list);
    } else if (meaning == Meaning::kKeyedList && list.size <= kLongestKeyedList) {
      VisitKeyedItems(list);
    } else {
      VisitPlainItems(list);
    }
  });
}

void Flattener::VisitPlainItems(const AnyList& list) {
  ItemKey* const outer_key = std::exchange(key_, nullptr);
  for (size_t i = 0; i < list.size; ++i) {
    const size_t before = list_.size();
    at_.next_index = i;
    list.visit_item(i);
    if (list_.size() > before) continue;
    at_.next_index = i;
    Within("", [&] { AddPlaceholder(at_.place); });
  }
  key_ = outer_key;
}

// An item's fields get their places once its key is known, which may be its last field.
void Flattener::VisitKeyedItems(const AnyList& list) {
  ItemKey* const outer_key = key_;
  const size_t first_field = list_.size();
  const List<uint64_t> keys = arena_.NewList<uint64_t>(list.size);
  for (size_t i = 0; i < list.size; ++i) {
    ItemKey key;
    key_ = &key;
    const size_t before = list_.size();
    has_unnumbered_item_ = true;
    list.visit_item(i);
    has_unnumbered_item_ = false;
    if (!key.hash) key = {i, std::to_string(i)};
    keys[i] = *key.hash;
    if (at_.node->ItemAt(key.text).is_ignored) {
      list_.Truncate(before);
      continue;
    }
    if (list_.size() == before) AddPlaceholder(at_.place);

    // The order of items with one key does count, since the last of them holds.
    const auto repeats = std::count(keys.begin(), keys.begin() + i, keys[i]);
    const uint64_t item_place = Mix(keys[i], repeats);
    for (auto& field : std::span(list_.fields).subspan(before))
      field.place = Mix(field.place, item_place);
    if (!list_.shows()) continue;
    const std::string again = repeats > 0 ? fmt::format("[{}]", repeats) : "";
    for (ShownField& field : std::span(list_.shown).subspan(before))
      field.path.insert(list_.path.size(), fmt::format("[{}]{}", key.text, again));
  }
  key_ = outer_key;
  if (list.size > 0 && list_.size() == first_field) flat_.is_emptied = true;
}

void Flattener::VisitSeparateItems(const AnyList& list) {
  const size_t begin = only_item_.value_or(0);
  const size_t end = only_item_ ? std::min(begin + 1, list.size) : list.size;
  for (size_t i = begin; i < end; ++i) {
    const size_t before = list_.size();
    has_unnumbered_item_ = true;
    list.visit_item(i);
    has_unnumbered_item_ = false;
    flat_.items.push_back({static_cast<uint32_t>(i), before, list_.size()});
  }
}

void Flattener::AddPlaceholder(uint64_t place) {
  list_.AddBytes({*at_.node, place}, {}, /*is_uuid=*/false, [] { return Value::Object(); });
}

}  // namespace wiretape::diff
