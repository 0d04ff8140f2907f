// Fills a struct from its `fields`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/value/value.h"
#include "core/wire/visitor.h"

namespace wiretape {

// A field that is missing or null keeps its default. A key that the layout lacks is an error unless
// its value is blank, so that a misspelt name cannot drop data unnoticed. It loads one message,
// into a struct that is new; text, blobs and lists go into the arena.
class Loader final : public Visitor {
 public:
  // Turns {"message": ..., "fields": ...} into bytes, for a message inside another.
  using EncodeNested = FunctionRef<Result<Buffer>(const Value&)>;

  Loader(Context context, Arena& arena, EncodeNested encode_nested);

  // `describe` runs the message's Describe function on this visitor. An error names the field.
  Status Load(const Value& fields, Action describe);

  // From now on, a missing list whose length is stated elsewhere has so many default items.
  void FillMissingLists() { fills_missing_lists_ = true; }

  void Object(std::string_view name, Action describe) override;
  void Tuple(std::string_view name, Action describe) override;
  void Recurse(Action describe) override;
  void Computed(std::string_view name, FunctionRef<Value()> show) override;
  void Require(bool holds, std::string_view cause) override;

 private:
  // An object or a list of the JSON, and which of its members the layout has asked for so far.
  struct Group {
    const Value& value;
    std::string path;
    std::vector<std::string_view> visited;  // Of a list, only the count matters.
  };

  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override;
  void VisitItems(std::string_view name, const AnyList& list, Extent extent) override;
  bool VisitMaybe(std::string_view name, bool present) override;
  void OnAllocate(size_t count) override;

  // The next item of a list, or the named member of an object; null if there is none.
  const Value& Peek(std::string_view name) const;
  Group Take(std::string_view name);
  void Enter(Group group, Value::Kind kind, Action describe);
  void Note(std::string_view path, const Status& status);

  EncodeNested encode_nested_;
  std::vector<Group> open_;
  int depth_ = 0;
  size_t values_ = 0;
  bool fills_missing_lists_ = false;
  Status status_;
};

}  // namespace wiretape
