#include "core/codec/decoded_fields.h"

#include <utility>

#include "core/base/arena.h"

namespace wiretape {
namespace {

class FieldWriter final : public FieldViewer {
 public:
  FieldWriter(Context context, Arena& arena, JsonWriter& json)
      : FieldViewer(context, arena), json_(json) {}

  void Object(std::string_view name, Action describe) override {
    Start(name).StartObject();
    WriteGroup(/*has_keys=*/true, describe);
    json_.EndObject();
  }

  void Tuple(std::string_view name, Action describe) override {
    Start(name).StartArray();
    WriteGroup(/*has_keys=*/false, describe);
    json_.EndArray();
  }

  void Computed(std::string_view name, FunctionRef<Value()> show) override {
    Start(name).Write(show());
  }

  void ShowLastAsNull() override { json_.ReplaceEmptyWithNull(); }

 private:
  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override { leaf.Show(Start(name)); }

  void VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) override {
    Tuple(name, [&] {
      for (size_t i = 0; i < list.size; ++i) list.visit_item(i);
    });
  }

  bool VisitMaybe(std::string_view name, bool present) override {
    if (!present) Start(name).Null();
    return present;
  }

  JsonWriter& Start(std::string_view name) { return has_keys_ ? json_.Key(name) : json_; }

  void WriteGroup(bool has_keys, Action describe) {
    const bool outer = std::exchange(has_keys_, has_keys);
    describe();
    has_keys_ = outer;
  }

  JsonWriter& json_;
  bool has_keys_ = true;
};

class ListFinder final : public FieldViewer {
 public:
  ListFinder(Context context, Arena& arena, std::string_view name)
      : FieldViewer(context, arena), name_(name) {}

  bool has_found() const { return has_found_; }

  void Object(std::string_view /*name*/, Action /*describe*/) override {}
  void Tuple(std::string_view name, Action /*describe*/) override { has_found_ |= name == name_; }

 private:
  void VisitLeaf(std::string_view /*name*/, const AnyLeaf& /*leaf*/) override {}
  void VisitItems(std::string_view name, const AnyList& /*list*/, Extent /*extent*/) override {
    has_found_ |= name == name_;
  }

  std::string_view name_;
  bool has_found_ = false;
};

}  // namespace

void WriteFields(Context context, const Message& message, JsonWriter& json) {
  Arena arena;
  json.StartObject();
  FieldWriter(context, arena, json).View(message);
  json.EndObject();
}

bool HasList(Context context, const Message& message, std::string_view name) {
  Arena arena;
  ListFinder finder(context, arena, name);
  finder.View(message);
  return finder.has_found();
}

}  // namespace wiretape
