#include "core/visitors/show.h"

#include <string_view>
#include <utility>

#include "core/base/arena.h"

namespace wiretape {
namespace {

class ValueCollector final : public Visitor {
 public:
  ValueCollector(Context context, Arena& arena, ShowLeaf show_leaf)
      : Visitor(context, arena), show_leaf_(show_leaf) {}

  Value Collect(Value empty, Action describe) {
    Value outer = std::exchange(group_, std::move(empty));
    describe();
    return std::exchange(group_, std::move(outer));
  }

  void Object(std::string_view name, Action describe) override {
    Add(name, Collect(Value::Object(), describe));
  }
  void Tuple(std::string_view name, Action describe) override {
    Add(name, Collect(Value::Array(), describe));
  }
  void Computed(std::string_view name, FunctionRef<Value()> show) override { Add(name, show()); }
  void ShowLastAsNull() override { group_.items().back() = {}; }

 private:
  bool FillsStruct() const override { return false; }

  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override {
    if (std::optional<Value> shown = show_leaf_(leaf, hint())) Add(name, std::move(*shown));
  }

  void VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) override {
    Tuple(name, [&] {
      for (size_t i = 0; i < list.size; ++i) list.visit_item(i);
    });
  }

  bool VisitMaybe(std::string_view name, bool present) override {
    if (!present) Add(name, {});
    return present;
  }

  void Add(std::string_view name, Value value) {
    if (group_.is_array()) {
      group_.Push(std::move(value));
    } else {
      group_.Add(name, std::move(value));
    }
  }

  ShowLeaf show_leaf_;
  Value group_;
};

}  // namespace

Value ShowField(Context context, FunctionRef<void(Visitor&)> describe) {
  return ShowField(context, describe,
                   [](const AnyLeaf& leaf, Hint /*hint*/) { return std::optional(leaf.Show()); });
}

Value ShowField(Context context, FunctionRef<void(Visitor&)> describe, ShowLeaf show_leaf) {
  Arena arena;
  ValueCollector collector(context, arena, show_leaf);
  Value shown = collector.Collect(Value::Array(), [&] { describe(collector); });
  return shown.size() > 0 ? std::move(shown.items()[0]) : Value();
}

}  // namespace wiretape
