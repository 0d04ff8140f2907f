#include "core/value/json_members.h"

#include <algorithm>
#include <bitset>

#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/json_events.h"

namespace wiretape {

class JsonMembers::Picker {
 public:
  explicit Picker(JsonMembers& owner) : owner_(owner) {}

  Status Scalar(Value::Kind kind, std::string_view text) {
    if (awaited_ != nullptr) *awaited_ = {kind, text};
    awaited_ = nullptr;
    return {};
  }

  Status Key(std::string_view key) {
    if (depth_ > 1) return {};
    ++keys_;
    if (keys_ > kMaxJsonMembers) return TooManyKeys();
    const size_t place = PlaceOf(key);
    if (place == owner_.keys_.size()) return {};
    if (seen_[place]) return Fail("key {} is repeated", Quoted(key));
    seen_[place] = true;
    awaited_ = &owner_.members_[place];
    return {};
  }

  Status Open(Value::Kind kind) {
    if (depth_ == 0) owner_.is_object_ = kind == Value::Kind::kObject;
    ++depth_;
    return Scalar(kind, "");
  }

  Status Close() {
    --depth_;
    return {};
  }

 private:
  // Comparing the first letter spares most calls of memcmp.
  size_t PlaceOf(std::string_view key) const {
    const auto is_key = [key](std::string_view chosen) {
      return chosen.size() == key.size() && chosen.front() == key.front() && chosen == key;
    };
    return std::ranges::find_if(owner_.keys_, is_key) - owner_.keys_.begin();
  }

  JsonMembers& owner_;
  Member* awaited_ = nullptr;  // That whose key came last, if it is a chosen one.
  std::bitset<64> seen_;
  size_t keys_ = 0;
  size_t depth_ = 0;
};

JsonMembers::JsonMembers(std::span<const std::string_view> keys)
    : keys_(keys), members_(keys.size()) {}

Status JsonMembers::Parse(std::string_view text) {
  text_ = text;
  is_object_ = false;
  std::ranges::fill(members_, Member());
  Picker picker(*this);
  return JsonEvents(picker).Parse(text, scratch_);
}

Result<Value> JsonMembers::Whole() const { return ParseJson(text_); }

Value JsonMembers::ValueOf(size_t key) const {
  const auto [kind, text] = members_[key];
  if (kind == Value::Kind::kString) return text;
  if (!text.empty()) return ParseJson(text).value_or(text);
  if (kind == Value::Kind::kNull) return {};
  if (const Result<Value> whole = Whole()) return (*whole)[keys_[key]];
  return kind == Value::Kind::kArray ? Value::Array() : Value::Object();
}

}  // namespace wiretape
