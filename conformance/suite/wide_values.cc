#include "conformance/suite/wide_values.h"

#include <cstdint>
#include <optional>
#include <set>
#include <utility>

namespace wiretape {
namespace {

// Between them they set the top bit of every width, with a sign, without one, and in zigzag.
std::vector<Value> WideIntegers() {
  return {Value::Wide(INT64_MIN), Value::Wide(UINT64_MAX), Value(INT32_MIN), Value(UINT32_MAX)};
}

// It has more bytes than a one-byte varint can count, and fewer characters.
Value WideText() {
  constexpr int kRepeats = 15;
  std::string text;
  for (int i = 0; i < kRepeats; ++i) text += "é名🚀";
  return text;
}

class Widener {
 public:
  Widener(const Codec& codec, Context context) : codec_(codec), context_(context) {}

  void AddModel(ByteView bytes) {
    const Inspection model = codec_.Inspect(context_, bytes);
    if (model.outcome != Outcome::kOk) return;
    content_ = Value::Object({{"message", model.type->name}, {"fields", model.fields}});
    Visit(*content_.Find("fields"), "wide-");
  }

  std::vector<WideVariant> variants;

 private:
  // The items of a list share a path, except that an entry's type is part of its value's.
  void Visit(Value& value, const std::string& path) {
    if (value.is_array()) {
      for (Value& item : value.items()) Visit(item, path);
    } else if (value.is_object()) {
      const std::string type = value["type"].text();
      const std::string_view dot = path.ends_with('-') ? "" : ".";
      for (size_t i = 0; i < value.size(); ++i) {
        const std::string& key = value.keys()[i];
        Visit(value.items()[i],
              fmt::format("{}{}{}", path, dot, key == "value" && !type.empty() ? type : key));
      }
    } else if (!value.is_null() && !paths_.contains(path)) {
      paths_.insert(path);
      const Value original = value;
      Widen(value, path);
      value = original;
    }
  }

  void Widen(Value& field, const std::string& path) {
    if (field.is_string() && field.style() == Value::Style::kText) {
      if (std::optional<Buffer> bytes = EncodedWith(field, WideText()))
        variants.push_back({path, std::move(*bytes)});
      return;
    }
    if (field.kind() != Value::Kind::kInteger && field.style() != Value::Style::kNumber) return;
    const std::optional<Buffer> narrow = EncodedWith(field, 1);
    if (!narrow) return;
    int count = 0;
    for (Value& wide : WideIntegers()) {
      std::optional<Buffer> bytes = EncodedWith(field, std::move(wide));
      if (!bytes || bytes->size() <= narrow->size()) continue;
      variants.push_back({fmt::format("{}-{}", path, count), std::move(*bytes)});
      ++count;
    }
  }

  // Nothing unless the message is still canonical, and within the layouts that have been checked.
  std::optional<Buffer> EncodedWith(Value& field, Value value) {
    field = std::move(value);
    Result<Buffer> bytes = codec_.EncodeFields(context_, content_);
    if (!bytes) return std::nullopt;
    Arena arena;
    const Message message = codec_.Decode(context_, *bytes, arena);
    if (message.outcome != Outcome::kOk || message.on_trust) return std::nullopt;
    return std::move(*bytes);
  }

  const Codec& codec_;
  Context context_;
  Value content_;
  std::set<std::string> paths_;
};

}  // namespace

std::vector<WideVariant> WideVariants(const Codec& codec, Context context,
                                      std::span<const Buffer> models) {
  Widener widener(codec, context);
  for (const Buffer& model : models) widener.AddModel(model);
  return std::move(widener.variants);
}

}  // namespace wiretape
