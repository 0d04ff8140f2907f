#include "core/value/contrast.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

using Stretch = Contrast::Stretch;

// How many units of both sequences together may lie between a mismatch and the next agreement.
constexpr size_t kFarthestAgreement = 256;

constexpr size_t kMostMismatchesShown = 8;
constexpr std::string_view kEllipsis = "...";

class Aligner {
 public:
  Aligner(size_t expected_size, size_t actual_size, size_t anchor,
          FunctionRef<bool(size_t, size_t)> agree)
      : expected_size_(expected_size), actual_size_(actual_size), anchor_(anchor), agree_(agree) {}

  std::optional<Mismatch> Next() {
    while (left_expected() > 0 && left_actual() > 0 && agree_(expected_at_, actual_at_)) Skip(1, 1);
    if (left_expected() == 0 && left_actual() == 0) return std::nullopt;
    const auto [expected_count, actual_count] = ShortestExplanation();
    const Mismatch mismatch{expected_at_, actual_at_, expected_count, actual_count};
    Skip(expected_count, actual_count);
    return mismatch;
  }

 private:
  using Counts = std::pair<size_t, size_t>;

  size_t left_expected() const { return expected_size_ - expected_at_; }
  size_t left_actual() const { return actual_size_ - actual_at_; }

  void Skip(size_t expected_count, size_t actual_count) {
    expected_at_ += expected_count;
    actual_at_ += actual_count;
  }

  Counts ChangedInPlace() const {
    size_t count = 1;
    while (count < left_expected() && !agree_(expected_at_ + count, actual_at_ + count)) ++count;
    return {count, count};
  }

  // How many units the two have in common at their ends, beyond the place reached.
  size_t CommonEnd() const {
    size_t count = 0;
    while (count < std::min(left_expected(), left_actual()) &&
           agree_(expected_size_ - 1 - count, actual_size_ - 1 - count)) {
      ++count;
    }
    return count;
  }

  bool AgreeAfter(size_t expected_count, size_t actual_count) const {
    for (size_t i = 0; i < anchor_; ++i) {
      const bool is_within =
          expected_count + i < left_expected() && actual_count + i < left_actual();
      if (!is_within || !agree_(expected_at_ + expected_count + i, actual_at_ + actual_count + i))
        return false;
    }
    return true;
  }

  Counts UpToNextAgreement() const {
    const size_t common_end = CommonEnd();
    const Counts up_to_end = {left_expected() - common_end, left_actual() - common_end};
    // One run that is missing or extra explains it all. In repetitive data a search would split it.
    if (up_to_end.first == 0 || up_to_end.second == 0) return up_to_end;
    const size_t farthest = std::min(kFarthestAgreement, up_to_end.first + up_to_end.second);
    for (size_t distance = 1; distance < farthest; ++distance) {
      for (size_t count = 0; count <= distance; ++count) {
        if (AgreeAfter(count, distance - count)) return {count, distance - count};
      }
    }
    return up_to_end;
  }

  Counts ShortestExplanation() const {
    if (left_expected() != left_actual()) return UpToNextAgreement();
    const Counts in_place = ChangedInPlace();
    if (in_place.first <= anchor_) return in_place;
    // A unit that is missing here and one that is extra later shift all that lie between.
    const Counts shifted = UpToNextAgreement();
    return shifted.first + shifted.second < in_place.first ? shifted : in_place;
  }

  size_t expected_size_;
  size_t actual_size_;
  size_t anchor_;
  FunctionRef<bool(size_t, size_t)> agree_;
  size_t expected_at_ = 0;
  size_t actual_at_ = 0;
};

// How one sort of value is cut into units, and how much of it is shown.
struct UnitSort {
  std::string_view name;
  std::string_view separator;
  size_t anchor;
  size_t context;     // The units on each side of a mismatch.
  size_t most_shown;  // Of one mismatch.
};

constexpr UnitSort kBytes{"byte", " ", 4, 8, 32};
constexpr UnitSort kCharacters{"character", "", 4, 24, 80};
constexpr UnitSort kItems{"item", ", ", 1, 2, 6};

// A value as a sequence of units. The value must outlive it.
class Units {
 public:
  Units(const Value& value, const UnitSort& sort) : value_(value), sort_(sort) {
    if (&sort != &kCharacters) return;
    for (std::string_view rest = value.text(); !rest.empty(); TakeCharacter(rest))
      starts_.push_back(value.text().size() - rest.size());
    starts_.push_back(value.text().size());
  }

  size_t size() const {
    if (&sort_ == &kItems) return value_.size();
    return &sort_ == &kBytes ? value_.text().size() / 2 : starts_.size() - 1;
  }

  std::string operator[](size_t index) const {
    if (&sort_ == &kItems) return Brief(value_.items()[index]);
    if (&sort_ == &kCharacters)
      return value_.text().substr(starts_[index], starts_[index + 1] - starts_[index]);
    std::string digits = value_.text().substr(2 * index, 2);
    for (char& digit : digits) digit = static_cast<char>(std::tolower(digit));
    return digits;
  }

  std::string Text(size_t at, size_t count) const {
    std::vector<std::string> units(std::min(count, sort_.most_shown));
    for (size_t i = 0; i < units.size(); ++i) units[i] = (*this)[at + i];
    if (count > sort_.most_shown)
      units.push_back(fmt::format("{} {} more", kEllipsis, count - sort_.most_shown));
    return Printable(Join(units, sort_.separator));
  }

 private:
  const Value& value_;
  const UnitSort& sort_;
  std::vector<size_t> starts_;  // Of each character, and then the end.
};

bool IsHex(const Value& value) {
  const auto is_digit = [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; };
  return value.text().size() % 2 == 0 && std::ranges::all_of(value.text(), is_digit);
}

// Null unless both are strings or both are lists.
const UnitSort* SortOf(const Value& expected, const Value& actual) {
  // Hex that was read from JSON has no style, but no number or word is as long as this.
  constexpr size_t kLongerThanANumber = 24;
  if (expected.is_array() && actual.is_array()) return &kItems;
  if (!expected.is_string() || !actual.is_string()) return nullptr;
  const bool may_be_bytes =
      expected.style() == Value::Style::kHex || expected.text().size() >= kLongerThanANumber;
  return may_be_bytes && IsHex(expected) && IsHex(actual) ? &kBytes : &kCharacters;
}

}  // namespace

std::vector<Mismatch> Align(size_t expected_size, size_t actual_size, size_t anchor, size_t most,
                            FunctionRef<bool(size_t expected, size_t actual)> agree) {
  Aligner aligner(expected_size, actual_size, anchor, agree);
  std::vector<Mismatch> mismatches;
  while (mismatches.size() < most) {
    const std::optional<Mismatch> next = aligner.Next();
    if (!next) break;
    mismatches.push_back(*next);
  }
  return mismatches;
}

std::optional<Contrast> ContrastOf(const Value& expected, const Value& actual,
                                   FunctionRef<bool(const Value&, const Value&)> agree) {
  const UnitSort* sort = SortOf(expected, actual);
  if (sort == nullptr) return std::nullopt;
  const Units ours(expected, *sort);
  const Units theirs(actual, *sort);
  const auto units_agree = [&](size_t our, size_t their) {
    if (sort == &kItems) return agree(expected.items()[our], actual.items()[their]);
    return ours[our] == theirs[their];
  };
  std::vector<Mismatch> mismatches =
      Align(ours.size(), theirs.size(), sort->anchor, kMostMismatchesShown + 1, units_agree);
  if (mismatches.empty()) return std::nullopt;
  const bool has_more = mismatches.size() > kMostMismatchesShown;
  if (has_more) mismatches.pop_back();

  Contrast contrast{sort->name, sort->separator, ours.size(), theirs.size()};
  size_t at = 0;
  const auto add_same = [&](size_t count) {
    const std::string text = ours.Text(at, count);
    if (count > 0) contrast.stretches.push_back({Stretch::Sort::kSame, at, text, text});
    at += count;
  };
  const auto leave_out = [&](size_t count, std::string_view words) {
    const std::string text(words);
    if (count > 0) contrast.stretches.push_back({Stretch::Sort::kLeftOut, at, text, text});
    at += count;
  };
  for (const Mismatch& mismatch : mismatches) {
    if (!contrast.stretches.empty()) add_same(std::min(sort->context, mismatch.expected_at - at));
    const size_t before = std::min(sort->context, mismatch.expected_at - at);
    leave_out(mismatch.expected_at - at - before, kEllipsis);
    add_same(before);
    contrast.stretches.push_back({Stretch::Sort::kDifferent, at,
                                  ours.Text(at, mismatch.expected_count),
                                  theirs.Text(mismatch.actual_at, mismatch.actual_count)});
    at += mismatch.expected_count;
  }
  if (has_more) {
    leave_out(1, "... and more differences");
    return contrast;
  }
  add_same(std::min(sort->context, ours.size() - at));
  leave_out(ours.size() - at, kEllipsis);
  return contrast;
}

std::string Contrast::FirstInWords() const {
  const auto first = std::ranges::find(stretches, Stretch::Sort::kDifferent, &Stretch::sort);
  const auto second =
      std::ranges::find(first + 1, stretches.end(), Stretch::Sort::kDifferent, &Stretch::sort);
  const auto end = std::min(second, first + 1 + (first + 1 != stretches.end() ? 1 : 0));
  const auto excerpt = [&](std::string Stretch::* side) {
    std::vector<std::string> parts;
    for (auto stretch = stretches.begin(); stretch != end; ++stretch) {
      const std::string& text = (*stretch).*side;
      parts.push_back(stretch == first ? "[" + text + "]" : text);
    }
    if (end != stretches.end()) parts.emplace_back(kEllipsis);
    return Join(parts, separator);
  };
  const std::string sizes = expected_size == actual_size
                                ? std::to_string(expected_size)
                                : fmt::format("{} (got {})", expected_size, actual_size);
  return fmt::format("at {} {} of {}: expected {}, got {}", unit, first->at, sizes,
                     excerpt(&Stretch::expected), excerpt(&Stretch::actual));
}

}  // namespace wiretape
