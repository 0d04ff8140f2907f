#include "core/minecraft/library_vectors.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/testing/vectors.h"
#include "core/value/difference.h"
#include "core/value/json.h"

namespace wiretape::minecraft {
namespace {

constexpr auto kAxes = std::to_array<std::string_view>({"x", "y", "z"});
constexpr auto kGameModes =
    std::to_array<std::string_view>({"survival", "creative", "adventure", "spectator"});
constexpr auto kArms = std::to_array<std::string_view>({"left", "right"});

// The library names the parts of these metadata types in its own way.
constexpr auto kTypesWithOwnNames =
    std::to_array<std::string_view>({"item_stack", "particle", "wolf_v", "painting_v", "profile"});

// "playerUUID" becomes "player_uuid".
std::string SnakeCase(std::string_view name) {
  std::string snake;
  bool follows_lower_case = false;
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && follows_lower_case) snake += '_';
    snake += static_cast<char>(std::tolower(c));
    follows_lower_case = std::islower(c) != 0 || std::isdigit(c) != 0;
  }
  return snake;
}

bool HasExactly(const Value& object, std::initializer_list<std::string_view> keys) {
  const auto has = [&](std::string_view key) { return object.Find(key) != nullptr; };
  return object.size() == keys.size() && std::ranges::all_of(keys, has);
}

bool IsUuid(const Value& value) {
  return value.text().size() == 32 &&
         value.text().find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::optional<size_t> IndexIn(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

// JavaScript's JSON has no negative zero, and the library has a bool for some numbers.
bool SameLeaf(const Value& theirs, const Value& ours) {
  const auto as_number = [](const Value& leaf) {
    if (leaf.kind() == Value::Kind::kBoolean) return Value(leaf.flag() ? 1 : 0);
    return leaf.is_number() && leaf.real() == 0 ? Value(0) : leaf;
  };
  return as_number(theirs) == as_number(ours);
}

void ExpectEqual(const Value& theirs, const Value& ours) {
  const std::optional<Difference> difference =
      FirstDifference(theirs, ours, Members::kAll, SameLeaf);
  EXPECT_FALSE(difference) << difference->ToString();
}

// These two strip the types from NBT, in our spelling and in the library's.
Value OurNbt(std::string_view type, const Value& payload) {
  if (type != "compound" && type != "list") return payload;
  Value plain = type == "list" ? Value::Array() : Value::Object();
  if (type == "list") {
    for (const Value& item : payload["items"].items()) {
      plain.Push(OurNbt(payload["element"].text(), item));
    }
  } else {
    for (const Value& tag : payload.items()) {
      plain.Set(tag["name"].text(), OurNbt(tag["type"].text(), tag["value"]));
    }
  }
  return plain;
}

Value TheirNbt(std::string_view type, const Value& payload) {
  if (type != "compound" && type != "list") return payload;
  Value plain = type == "list" ? Value::Array() : Value::Object();
  if (type == "list") {
    for (const Value& item : payload["value"].items()) {
      plain.Push(TheirNbt(payload["type"].text(), item));
    }
  } else {
    for (const std::string& name : payload.keys()) {
      plain.Set(name, TheirNbt(payload[name]["type"].text(), payload[name]["value"]));
    }
  }
  return plain;
}

// Every leaf but nulls and the types of NBT.
void CollectLeaves(const Value& value, std::vector<Value>& leaves) {
  if (!value.is_null() && !value.is_array() && !value.is_object()) leaves.push_back(value);
  for (size_t i = 0; i < value.size(); ++i) {
    if (value.is_object() && (value.keys()[i] == "type" || value.keys()[i] == "element")) continue;
    CollectLeaves(value.items()[i], leaves);
  }
}

// For values whose parts have other names: each of their numbers must be among ours.
void ExpectSameNumbers(const Value& theirs, const Value& ours) {
  std::vector<Value> their_leaves;
  std::vector<Value> our_leaves;
  CollectLeaves(theirs, their_leaves);
  CollectLeaves(ours, our_leaves);
  for (const Value& leaf : their_leaves) {
    if (!leaf.is_number()) continue;
    const bool says_empty = our_leaves.empty() && (leaf.real() == 0 || leaf.real() == -1);
    if (says_empty) continue;
    // The wire has a variant's id plus one, and we show the wire.
    const Value wanted = theirs.Find("variantId") != nullptr ? Value(leaf.real() + 1) : leaf;
    const auto is_wanted = [&](const Value& held) { return SameLeaf(wanted, held); };
    EXPECT_TRUE(std::ranges::any_of(our_leaves, is_wanted))
        << ToJson(wanted) << " is not in " << ToJson(ours);
  }
}

void ExpectSame(const Value& theirs, const Value& ours);

void ExpectSameMetadataEntry(const Value& theirs, const Value& ours) {
  ExpectEqual(theirs["key"], ours["index"]);
  if (theirs["type"].is_string()) ExpectEqual(theirs["type"], ours["type"]);
  const std::string& type = ours["type"].text();
  const Value& value = theirs["value"];
  const bool has_own_names = std::ranges::any_of(
      kTypesWithOwnNames, [&](std::string_view part) { return type.contains(part); });
  if (type == "humanoid_arm") {
    ExpectSame(IndexIn(kArms, value.text()).value(), ours["value"]);
  } else if (has_own_names && (value.is_object() || value.is_array())) {
    ExpectSameNumbers(value, ours["value"]);
  } else {
    ExpectSame(value, ours["value"]);
  }
}

void ExpectSameLeaf(const Value& theirs, const Value& ours) {
  if (const std::optional<size_t> mode = IndexIn(kGameModes, theirs.text())) {
    ExpectEqual(*mode, ours);
  } else if (IsUuid(ours)) {
    std::string digits = theirs.text();
    std::erase(digits, '-');
    ExpectEqual(digits, ours);
  } else if (ours.is_string() && !theirs.is_string()) {
    ExpectEqual(ToJson(theirs), ours);
  } else {
    ExpectEqual(theirs, ours);
  }
}

void ExpectSame(const Value& theirs, const Value& ours) {
  if (ours.Find("steps") != nullptr && ours.Find("scale") != nullptr) {
    ASSERT_EQ(ours["value"].size(), kAxes.size());
    for (size_t axis = 0; axis < kAxes.size(); ++axis) {
      ASSERT_TRUE(theirs[kAxes[axis]].is_number());
      EXPECT_NEAR(theirs[kAxes[axis]].real(), ours["value"].items()[axis].real(), 5e-10);
    }
  } else if (const Value* flags = theirs.Find("_value")) {
    ExpectEqual(*flags, ours);
  } else if (theirs.is_object() && ours.is_array()) {
    ExpectEqual(Value::Array({theirs["x"], theirs["y"], theirs["z"]}), ours);
  } else if (HasExactly(ours, {"type", "name", "value"})) {
    const Value* plain = theirs.Find("nbt");
    ExpectEqual(plain != nullptr ? *plain : TheirNbt(theirs["type"].text(), theirs["value"]),
                OurNbt(ours["type"].text(), ours["value"]));
  } else if (HasExactly(ours, {"id", "inline"})) {
    ExpectSame(theirs["data"], ours["inline"]);
  } else if (theirs.Find("key") != nullptr && theirs.Find("type") != nullptr) {
    ExpectSameMetadataEntry(theirs, ours);
  } else if (theirs.is_object()) {
    for (const std::string& key : theirs.keys()) {
      SCOPED_TRACE(key);
      const Value* field = ours.Find(SnakeCase(key));
      ASSERT_NE(field, nullptr);
      ExpectSame(theirs[key], *field);
    }
  } else if (theirs.is_array()) {
    ASSERT_TRUE(ours.is_array());
    ASSERT_EQ(theirs.size(), ours.size());
    for (size_t i = 0; i < theirs.size(); ++i) ExpectSame(theirs.items()[i], ours.items()[i]);
  } else {
    ExpectSameLeaf(theirs, ours);
  }
}

}  // namespace

Context ContextOfVector(const Value& vector) {
  return {.version = static_cast<int>(vector["protocol"].integer()),
          .from_client = vector["dir"].text() == "c2s"};
}

void ExpectLibraryVectors(const Codec& codec, std::span<const int> versions,
                          std::span<const Value> vectors) {
  size_t compared = 0;
  for (const Value& vector : vectors) {
    const Context context = ContextOfVector(vector);
    if (std::ranges::count(versions, context.version) == 0) continue;
    SCOPED_TRACE(vector["name"].text());
    const Buffer bytes = HexOf(vector);
    const Inspection inspection = codec.Inspect(context, bytes);
    if (inspection.type == nullptr) {
      EXPECT_EQ(inspection.outcome, Outcome::kOpaque);
      for (const Context other : codec.ContextsOf(context.version)) {
        EXPECT_EQ(codec.CatalogFor(other)->Find(vector["message"].text()), nullptr);
      }
      continue;
    }
    EXPECT_EQ(inspection.type->name, vector["message"].text());
    EXPECT_EQ(CheckRoundTrip(codec, context, bytes), Outcome::kOk);
    ExpectSame(vector["fields"], inspection.fields);
    ++compared;
  }
  EXPECT_GT(compared, 0U);
}

}  // namespace wiretape::minecraft
