#include "core/visitors/outline.h"

#include <string_view>
#include <utility>
#include <vector>

#include "core/base/arena.h"
#include "core/base/function_ref.h"
#include "core/base/text.h"
#include "core/value/value.h"

namespace wiretape {
namespace {

class Outliner final : public Visitor {
 public:
  using Visitor::Visitor;

  std::string Collect(Action describe) {
    std::vector<std::string> outer = std::exchange(names_, {});
    describe();
    return Join(std::exchange(names_, std::move(outer)));
  }

  void Object(std::string_view name, Action describe) override {
    Add(name, "{" + Collect(describe) + "}");
  }
  void Tuple(std::string_view name, Action describe) override {
    Add(name, "(" + Collect(describe) + ")");
  }
  void Computed(std::string_view name, FunctionRef<Value()> /*show*/) override { Add(name, ""); }
  void Recurse(Action /*describe*/) override {}

 private:
  void VisitLeaf(std::string_view name, const AnyLeaf& /*leaf*/) override {
    Add(name.empty() ? "_" : name, "");
  }

  void VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) override {
    list.append(arena_);
    const std::string item = Collect([&] { list.visit_item(0); });
    Add(name, "[" + (item == "_" ? "" : item) + "]");
  }

  bool VisitMaybe(std::string_view /*name*/, bool /*present*/) override { return true; }

  void Add(std::string_view name, const std::string& inside) {
    names_.push_back(std::string(name) + inside);
  }

  std::vector<std::string> names_;
};

}  // namespace

std::string Outline(const Layout& layout, Context context) {
  Arena arena;
  Outliner outliner(context, arena);
  return outliner.Collect([&] { layout.visit(outliner, layout.New(arena)); });
}

}  // namespace wiretape
