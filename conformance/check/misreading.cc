#include "conformance/check/misreading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/value/field_path.h"
#include "core/value/json.h"
#include "core/wire/visitor.h"

namespace wiretape {
namespace {

// These bound the memory that any schema can take. The middle of a long list is passed over.
constexpr size_t kMostLeaves = 50'000;
constexpr size_t kMostItemsOfAList = 300;
constexpr size_t kLongestPath = 300;

// One value of a message.
struct ListedLeaf {
  std::string path;
  Value shown;
  LeafNumbers numbers;
  ByteView content;
  ContentKind content_kind = ContentKind::kNumbers;
  Visitor::Names names;
  bool is_reserved = false;
  bool is_shape = false;  // It is the length of a list, or stands for a value that is absent.
};

// Lists the leaves of a decoded message, in wire order.
class LeafLister final : public Visitor {
 public:
  using Visitor::Visitor;

  std::vector<ListedLeaf> leaves;

  void Object(std::string_view name, Action describe) override { Within(name, describe); }
  void Tuple(std::string_view name, Action describe) override { Within(name, describe); }

 private:
  bool FillsStruct() const override { return false; }

  std::string PathOf(std::string_view name) const {
    std::string path = name.empty() ? ItemPath(path_, next_index_) : MemberPath(path_, name);
    if (path.size() <= kLongestPath) return path;
    return fmt::format("({:x}){}", Hash(AsBytes(path)),
                       path.substr(path.size() - (kLongestPath / 2)));
  }

  void Within(std::string_view name, Action describe) {
    std::string outer = std::exchange(path_, PathOf(name));
    const size_t index = std::exchange(next_index_, 0);
    describe();
    path_ = std::move(outer);
    next_index_ = index + 1;
  }

  void Add(std::string_view name, ListedLeaf leaf) {
    if (leaves.size() == kMostLeaves) return;
    leaf.path = PathOf(name);
    leaf.is_reserved = hint() == Hint::kReserved;
    leaves.push_back(std::move(leaf));
  }

  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override {
    Add(name, {.shown = leaf.Show(),
               .numbers = leaf.numbers(),
               .content = leaf.content(),
               .content_kind = leaf.content_kind(),
               .names = names()});
    ++next_index_;
  }

  void VisitItems(std::string_view name, const AnyList& list, Extent /*extent*/) override {
    Add(name, {.shown = Count(list.size, "item"), .is_shape = true});
    Within(name, [&] {
      for (size_t i = 0; i < list.size; ++i) {
        next_index_ = i;
        if (i < kMostItemsOfAList || i + 1 == list.size) list.visit_item(i);
      }
    });
  }

  bool VisitMaybe(std::string_view name, bool present) override {
    if (present) return true;
    Add(name, {.is_shape = true});
    ++next_index_;
    return false;
  }

  std::string path_;
  size_t next_index_ = 0;
};

std::vector<ListedLeaf> LeavesOf(const DecodedIn& decoded, Arena& arena) {
  LeafLister lister(decoded.context, arena);
  decoded.message.type->layout->visit(lister, const_cast<void*>(decoded.message.body));
  return std::move(lister.leaves);
}

// An integer of 64 bits without a sign has its bit pattern in `numbers`, and its value as text.
std::string DecimalOf(const ListedLeaf& leaf) {
  return leaf.shown.style() == Value::Style::kNumber ? leaf.shown.text()
                                                     : std::to_string(leaf.numbers.integer);
}

std::optional<double> RealOf(const ListedLeaf& leaf) {
  if (leaf.numbers.kind == LeafNumbers::Kind::kInteger) return ParseNumber<double>(DecimalOf(leaf));
  return leaf.numbers.real_count == 1 ? std::optional(leaf.numbers.reals[0]) : std::nullopt;
}

std::string_view NameOf(int64_t number, const Visitor::Names& names) {
  const auto found = std::ranges::find(names.entries, number, &NamedNumber::number);
  return found != names.entries.end() ? found->name : std::string_view();
}

// Whether either side's name for the number belongs to another number on the other side.
bool HasMoved(int64_t number, const Visitor::Names& writers, const Visitor::Names& readers) {
  const auto is_elsewhere = [number](std::string_view name, const Visitor::Names& names) {
    const auto found = std::ranges::find(names.entries, name, &NamedNumber::name);
    return found != names.entries.end() && found->number != number;
  };
  return is_elsewhere(NameOf(number, writers), readers) ||
         is_elsewhere(NameOf(number, readers), writers);
}

// Of two equal integers: the number or the bit whose name has moved, if there is one.
std::optional<int64_t> MovedNumber(const ListedLeaf& written, const ListedLeaf& read) {
  const int64_t number = written.numbers.integer;
  if (!written.names.are_of_bits)
    return HasMoved(number, written.names, read.names) ? std::optional(number) : std::nullopt;
  for (int64_t bit = 0; bit < 64; ++bit) {
    if ((number >> bit & 1) != 0 && HasMoved(bit, written.names, read.names)) return bit;
  }
  return std::nullopt;
}

bool HaveOneValue(const ListedLeaf& written, const ListedLeaf& read) {
  constexpr double kRoundingError = 1e-12;
  using enum LeafNumbers::Kind;
  if (written.numbers.kind == kInteger && read.numbers.kind == kInteger)
    return DecimalOf(written) == DecimalOf(read);
  if (written.shown == read.shown) return true;
  const std::optional<double> meant = RealOf(written);
  const std::optional<double> got = RealOf(read);
  if (meant && got) return std::abs(*meant - *got) <= kRoundingError * std::abs(*meant);
  const auto is_plain_run = [](const ListedLeaf& leaf) {
    return leaf.content_kind != ContentKind::kNumbers && leaf.content_kind != ContentKind::kUtf16;
  };
  return is_plain_run(written) && is_plain_run(read) && Equal(written.content, read.content);
}

// Empty if the reader gets what was meant.
std::string MisreadingOf(const ListedLeaf& written, const ListedLeaf& read) {
  const std::string under_name = written.path == read.path ? "" : read.path + " = ";
  if (!HaveOneValue(written, read)) {
    return fmt::format("{} = {} is read as {}{}", written.path, Brief(written.shown), under_name,
                       Brief(read.shown));
  }
  const std::optional<int64_t> moved = MovedNumber(written, read);
  if (!moved) return "";
  const auto name_in = [&](const ListedLeaf& leaf) {
    const std::string_view name = NameOf(*moved, leaf.names);
    return name.empty() ? "nothing" : Quoted(name);
  };
  return fmt::format("in {}, {}{} means {} to the writer and {} to the reader", written.path,
                     written.names.are_of_bits ? "bit " : "", *moved, name_in(written),
                     name_in(read));
}

using Run = std::vector<const ListedLeaf*>;

Run ValuesAmong(std::span<const ListedLeaf> leaves) {
  Run values;
  for (const ListedLeaf& leaf : leaves) {
    if (!leaf.is_shape || leaf.is_reserved) values.push_back(&leaf);
  }
  return values;
}

// Before the first that is reserved.
size_t CountUnreserved(const auto& run) {
  return std::ranges::find(run, true, &ListedLeaf::is_reserved) - run.begin();
}

std::string_view OwnNameOf(const ListedLeaf& leaf) {
  return std::string_view(leaf.path).substr(leaf.path.rfind('.') + 1);
}

// Compares the leaves of one message, run by run.
class ReadingComparer {
 public:
  ComparedReadings Compare(std::span<const ListedLeaf> written, std::span<const ListedLeaf> read) {
    std::unordered_map<std::string_view, size_t> readers_places;
    for (size_t i = 0; i < read.size(); ++i) {
      if (!read[i].is_reserved) readers_places.emplace(read[i].path, i);
    }
    // A field that both have says more about a fault than one that is only paired by its place.
    std::vector<std::pair<size_t, size_t>> shared;
    for (size_t i = 0; i < written.size(); ++i) {
      const auto found = readers_places.find(written[i].path);
      if (written[i].is_reserved || found == readers_places.end()) continue;
      CompareLeaves(written[i], read[found->second]);
      if (shared.empty() || found->second > shared.back().second)
        shared.emplace_back(i, found->second);
    }
    shared.emplace_back(written.size(), read.size());
    std::pair<size_t, size_t> start;
    for (const auto& [writers_end, readers_end] : shared) {
      CompareInOrder(written.first(writers_end).subspan(start.first),
                     read.first(readers_end).subspan(start.second), writers_end < written.size());
      start = {writers_end + 1, readers_end + 1};
    }
    result_.is_complete = written.size() < kMostLeaves && read.size() < kMostLeaves;
    return std::move(result_);
  }

 private:
  void Note(const std::string& misreading) {
    if (result_.misreading.empty()) result_.misreading = Printable(misreading);
  }

  void CompareLeaves(const ListedLeaf& written, const ListedLeaf& read) {
    Note(MisreadingOf(written, read));
    const int64_t number = written.numbers.integer;
    const bool is_enum = !read.names.entries.empty() && !read.names.are_of_bits;
    if (is_enum && result_.unnamed_value.empty() && NameOf(number, read.names).empty() &&
        !NameOf(number, written.names).empty()) {
      result_.unnamed_value = Printable(
          fmt::format("in {}, the reader has no value {}", written.path, Brief(written.shown)));
    }
  }

  // How far a side's fields reach into the other's reserved space is not known, so those before
  // that space and those behind it are paired apart. `end_together` says that a shared one follows.
  void CompareInOrder(std::span<const ListedLeaf> written, std::span<const ListedLeaf> read,
                      bool end_together) {
    const Run ours = ValuesAmong(written);
    const Run theirs = ValuesAmong(read);
    std::unordered_set<std::string_view> their_names;
    for (const ListedLeaf* leaf : theirs) their_names.insert(OwnNameOf(*leaf));
    const auto pair = [&](const ListedLeaf& one, const ListedLeaf& other) {
      CompareLeaves(one, other);
      if (OwnNameOf(one) != OwnNameOf(other) && their_names.contains(OwnNameOf(one)))
        Note(fmt::format("{} is read as {}", one.path, other.path));
      if (one.path != other.path) result_.renamed.emplace_back(one.path, other.path);
    };
    const size_t front = std::min(CountUnreserved(ours), CountUnreserved(theirs));
    for (size_t i = 0; i < front; ++i) pair(*ours[i], *theirs[i]);
    const size_t our_back = CountUnreserved(std::views::reverse(std::span(ours).subspan(front)));
    const size_t their_back =
        CountUnreserved(std::views::reverse(std::span(theirs).subspan(front)));
    const size_t back = std::min(our_back, their_back);
    const size_t our_start = ours.size() - (end_together ? back : our_back);
    const size_t their_start = theirs.size() - (end_together ? back : their_back);
    for (size_t i = 0; i < back; ++i) pair(*ours[our_start + i], *theirs[their_start + i]);
  }

  ComparedReadings result_;
};

}  // namespace

ComparedReadings CompareReadings(const DecodedIn& written, const DecodedIn& read) {
  Arena arena;
  return ReadingComparer().Compare(LeavesOf(written, arena), LeavesOf(read, arena));
}

}  // namespace wiretape
