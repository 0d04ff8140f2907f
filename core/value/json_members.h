// Reads chosen members of one JSON object after another, without building a Value.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/value/value.h"

namespace wiretape {

// It allocates nothing once it is warm.
class JsonMembers {
 public:
  struct Member {
    Value::Kind kind = Value::Kind::kNull;  // A missing member is null.
    // A string's content, or how a number or a boolean is spelt. Else it is empty.
    std::string_view text;

    bool is_null() const { return kind == Value::Kind::kNull; }
    bool is_string() const { return kind == Value::Kind::kString; }
    bool is_true() const { return kind == Value::Kind::kBoolean && text == "true"; }
  };

  // The keys must outlive it. There may be up to 64, and none may be empty.
  explicit JsonMembers(std::span<const std::string_view> keys);

  // Takes what ParseJson takes, and gives the same errors, but lets any key repeat that was not
  // chosen. The members last until the next call, and the text must last as long.
  Status Parse(std::string_view text);

  bool is_object() const { return is_object_; }

  // By the place of its key.
  const Member& operator[](size_t key) const { return members_[key]; }

  // Parses the text again, as ParseJson does.
  Result<Value> Whole() const;

  // A member, for an error message to show. An array or an object comes from Whole, and is empty if
  // that fails.
  Value ValueOf(size_t key) const;

 private:
  class Picker;

  std::span<const std::string_view> keys_;
  std::vector<Member> members_;
  std::string_view text_;
  std::string scratch_;
  bool is_object_ = false;
};

}  // namespace wiretape
