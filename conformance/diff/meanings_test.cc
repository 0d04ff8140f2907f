// A misspelt row of a protocol's meanings would match nothing, and nobody would notice.

#include <gmock/gmock.h>

#include <set>

#include "conformance/diff/java_runs.h"
#include "core/base/text.h"
#include "core/beta/codec.h"
#include "core/wire/visitor.h"

namespace wiretape::diff {
namespace {

// Collects the name of each field that a message has, with one item in each of its lists.
class NameCollector final : public Visitor {
 public:
  NameCollector(Context context, Arena& arena, std::set<std::string>& names)
      : Visitor(context, arena), names_(names) {}

  void Object(std::string_view name, Action describe) override {
    names_.emplace(name);
    describe();
  }
  void Tuple(std::string_view name, Action describe) override { Object(name, describe); }
  void Recurse(Action /*describe*/) override {}

 private:
  void VisitLeaf(std::string_view name, const AnyLeaf& /*leaf*/) override { names_.emplace(name); }
  void VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) override {
    names_.emplace(name);
    list.append(arena_);
    list.visit_item(0);
  }
  bool VisitMaybe(std::string_view /*name*/, bool /*present*/) override { return true; }

  std::set<std::string>& names_;
};

std::set<std::string> NamesIn(const Codec& codec, std::initializer_list<int> versions) {
  std::set<std::string> names = {"*"};
  for (const int version : versions) {
    for (const Context context : codec.ContextsOf(version)) {
      for (const MessageType* type : codec.CatalogFor(context)->types()) {
        names.emplace(type->name);
        if (type->layout == nullptr) continue;
        Arena arena;
        NameCollector collector(context, arena, names);
        type->layout->visit(collector, type->layout->New(arena));
      }
    }
  }
  return names;
}

std::vector<std::string> UnknownNames(const Codec& codec, std::initializer_list<int> versions) {
  const std::set<std::string> names = NamesIn(codec, versions);
  std::vector<std::string> unknown;
  for (const MeaningRow& row : codec.traits().meanings) {
    if (row.pattern.starts_with("state.")) continue;
    std::vector<std::string_view> steps = Split(row.pattern, '.');
    if (row.meaning == Meaning::kKeyedList) steps.push_back(row.key);
    for (const std::string_view step : steps) {
      const std::string name(step.substr(0, step.find('[')));
      if (!names.contains(name)) unknown.push_back(name);
    }
  }
  return unknown;
}

TEST(MeaningsTest, EveryNameIsThatOfAMessageOrAField) {
  EXPECT_THAT(UnknownNames(java::GetCodec(), {47, 760, 775}), testing::IsEmpty());
  EXPECT_THAT(UnknownNames(beta::GetCodec(), {14}), testing::IsEmpty());
  EXPECT_THAT(UnknownNames(bedrock::GetCodec(), {685, 2225}), testing::IsEmpty());
  EXPECT_THAT(UnknownNames(nebula::GetCodec(), {33}), testing::IsEmpty());
}

}  // namespace
}  // namespace wiretape::diff
