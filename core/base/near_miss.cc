#include "core/base/near_miss.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "core/base/text.h"

namespace wiretape {
namespace {

constexpr size_t kLongestSuggested = 64;

bool IsSameLetter(char one, char other) {
  return std::tolower(static_cast<unsigned char>(one)) ==
         std::tolower(static_cast<unsigned char>(other));
}

// How many letters must be added, dropped, replaced or swapped with a neighbour.
size_t CountSlips(std::string_view from, std::string_view to) {
  std::vector<size_t> before_last(to.size() + 1);
  std::vector<size_t> last(to.size() + 1);
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t replaced = last[j - 1] + (IsSameLetter(from[i - 1], to[j - 1]) ? 0 : 1);
      row[j] = std::min({replaced, last[j] + 1, row[j - 1] + 1});
      const bool is_swap = i > 1 && j > 1 && IsSameLetter(from[i - 1], to[j - 2]) &&
                           IsSameLetter(from[i - 2], to[j - 1]);
      if (is_swap) row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string DidYouMean(std::string_view word, std::span<const std::string_view> known) {
  constexpr size_t kLettersPerSlip = 3;
  constexpr size_t kMostSlips = 2;
  if (word.size() > kLongestSuggested) return "";
  size_t too_many = std::min(word.size() / kLettersPerSlip, kMostSlips) + 1;
  std::string_view nearest;
  for (const std::string_view name : known) {
    if (name == word || name.size() > word.size() + kMostSlips) continue;
    const size_t slips = CountSlips(word, name);
    if (slips >= too_many) continue;
    too_many = slips;
    nearest = name;
  }
  return nearest.empty() ? "" : "; did you mean " + Quoted(nearest) + "?";
}

}  // namespace wiretape
