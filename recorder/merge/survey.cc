#include "recorder/merge/survey.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "core/base/hash.h"
#include "core/base/result.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

constexpr size_t kSamplesPerDirection = 128;
constexpr int64_t kNegligibleSkew = 100 * kMillisecond;  // It cannot be told from latency.
constexpr int64_t kLongestTransit = 10 * kSecond;

// The time of each of the messages with the smallest hashes, by hash. Two copies of a link choose
// the same messages.
using Sample = std::map<uint64_t, int64_t>;

// A link as one input holds it.
struct ObservedLink {
  size_t input;
  Link link;
  std::array<Sample, 2> samples;  // By sender.
  std::optional<size_t> merged;   // Its index in Survey::links, once it has one.

  // Inputs may list the ends in either order, so direction 0 is from the end with the lower label.
  bool is_swapped() const { return link.ends[1].Label() < link.ends[0].Label(); }
  const Sample& sample(int direction) const { return samples[direction ^ (is_swapped() ? 1 : 0)]; }
};

using LinkPair = std::pair<ObservedLink*, ObservedLink*>;

// For each ordered pair of inputs, the Delays of all the links that they may share.
using DelaysByInputs = std::map<std::pair<size_t, size_t>, std::vector<int64_t>>;

// For each message that both saw in one direction: how much later `b` saw it.
std::vector<int64_t> Delays(const ObservedLink& a, const ObservedLink& b, int direction) {
  std::vector<int64_t> delays;
  for (const auto& [hash, time_ns] : a.sample(direction)) {
    if (const auto found = b.sample(direction).find(hash); found != b.sample(direction).end()) {
      delays.push_back(Elapsed(time_ns, found->second));
    }
  }
  return delays;
}

Status ObserveLinks(RecordSource& source, size_t input, std::vector<ObservedLink>& all) {
  std::map<uint32_t, size_t> places;
  return ForEachRecord(source, [&](const Record& record) {
    if (record.link->id == NoLink().id) return;
    const auto [place, added] = places.try_emplace(record.link->id, all.size());
    if (added) all.push_back({input, *record.link});
    if (!record.is_message() && record.kind != RecordKind::kEncrypted) return;
    Sample& sample = all[place->second].samples[record.sender];
    const uint64_t hash = Hash(record.payload);
    if (sample.size() == kSamplesPerDirection && hash >= sample.rbegin()->first) return;
    sample.try_emplace(hash, record.time_ns);
    if (sample.size() > kSamplesPerDirection) sample.erase(std::prev(sample.end()));
  });
}

// A capture that missed a handshake knows a node only by its address.
void ShareNames(std::vector<ObservedLink>& all, Survey& survey) {
  std::map<std::string, Endpoint> best;
  const auto rank = [](const Endpoint& end) {
    return (end.name != end.address ? 2 : 0) + (end.role.empty() ? 0 : 1);
  };
  for (const ObservedLink& seen : all) {
    for (const Endpoint& end : seen.link.ends) {
      Endpoint& known = best.try_emplace(end.address, end).first->second;
      if (rank(end) > rank(known)) known = end;
    }
  }
  for (ObservedLink& seen : all) {
    for (Endpoint& end : seen.link.ends) {
      if (end.address.empty() || end.name != end.address) continue;
      survey.renamed[end.Label()] = best[end.address].Label();
      end = best[end.address];
    }
  }
}

// Each input takes the clock of the first that it is linked with, directly or through others.
void AlignClocks(const DelaysByInputs& delays, Survey& survey) {
  std::vector<bool> aligned(survey.inputs.size());
  const auto align = [&](size_t input, const auto& recurse) -> void {
    aligned[input] = true;
    for (auto [pair, samples] : delays) {
      if (pair.first != input || aligned[pair.second] || samples.empty()) continue;
      std::ranges::sort(samples);
      const int64_t median_delay = samples[samples.size() / 2];
      const int64_t shift = Elapsed(median_delay, survey.inputs[input].clock_shift_ns);
      const bool negligible = shift > -kNegligibleSkew && shift < kNegligibleSkew;
      survey.inputs[pair.second].clock_shift_ns = negligible ? 0 : shift;
      recurse(pair.second, recurse);
    }
  };
  for (size_t input = 0; input < aligned.size(); ++input) {
    if (!aligned[input]) align(input, align);
  }
}

// Scores the messages that both saw at about the same time: 2 for each within a second, and 1 for
// each within kLongestTransit. A reconnect scores little, since it repeats only its greeting.
size_t Similarity(const ObservedLink& a, const ObservedLink& b, const Survey& survey) {
  const int64_t skew =
      Elapsed(survey.inputs[b.input].clock_shift_ns, survey.inputs[a.input].clock_shift_ns);
  size_t similarity = 0;
  for (int direction = 0; direction < 2; ++direction) {
    for (const int64_t delay : Delays(a, b, direction)) {
      const int64_t transit = Elapsed(skew, delay);
      if (transit > -kLongestTransit && transit < kLongestTransit) ++similarity;
      if (transit > -kSecond && transit < kSecond) ++similarity;
    }
  }
  return similarity;
}

// `merged` is an index into survey.links, or its size to start a new link.
void AddToMergedLink(ObservedLink& seen, size_t merged, Survey& survey) {
  if (merged == survey.links.size()) survey.links.push_back({std::make_shared<Link>(seen.link)});
  auto link = std::make_shared<Link>(*survey.links[merged].link);
  link->id = merged;
  link->key = std::to_string(merged);
  if (link->version == 0) link->version = seen.link.version;
  survey.inputs[seen.input].links[seen.link.id] = {
      .merged_link = merged, .ends_swapped = link->ends[0].Label() != seen.link.ends[0].Label()};
  survey.links[merged].link = std::move(link);
  survey.links[merged].inputs.push_back(seen.input);
  seen.merged = merged;
}

// The pairs of links, in different inputs, that have the same protocol and the same ends.
std::vector<LinkPair> PairsWithSameEnds(std::vector<ObservedLink>& all) {
  std::map<std::string, std::vector<ObservedLink*>> by_ends;
  for (ObservedLink& seen : all) {
    const auto [low, high] = std::minmax({seen.link.ends[0].Label(), seen.link.ends[1].Label()});
    by_ends[fmt::format("{}\n{}\n{}", seen.link.protocol, low, high)].push_back(&seen);
  }
  std::vector<LinkPair> pairs;
  for (const auto& [ends, links] : by_ends) {
    for (ObservedLink* a : links) {
      for (ObservedLink* b : links) {
        if (a->input < b->input) pairs.emplace_back(a, b);
      }
    }
  }
  return pairs;
}

DelaysByInputs DelaysOf(const std::vector<LinkPair>& pairs) {
  DelaysByInputs delays;
  for (const auto& [a, b] : pairs) {
    for (int direction = 0; direction < 2; ++direction) {
      std::ranges::copy(Delays(*a, *b, direction),
                        std::back_inserter(delays[{a->input, b->input}]));
      std::ranges::copy(Delays(*b, *a, direction),
                        std::back_inserter(delays[{b->input, a->input}]));
    }
  }
  return delays;
}

// Joins the most similar pairs first. A merged link takes at most one link of each input.
void JoinCopies(const std::vector<LinkPair>& pairs, Survey& survey) {
  std::multimap<size_t, LinkPair, std::greater<>> best_first;
  for (const LinkPair& pair : pairs) {
    const size_t similarity = Similarity(*pair.first, *pair.second, survey);
    if (similarity > 0) best_first.emplace(similarity, pair);
  }
  for (const auto& [similarity, pair] : best_first) {
    auto [known, other] = pair;
    if (other->merged) std::swap(known, other);
    if (!known->merged) AddToMergedLink(*known, survey.links.size(), survey);
    const bool has_that_input =
        std::ranges::count(survey.links[*known->merged].inputs, other->input) > 0;
    if (!other->merged && !has_that_input) AddToMergedLink(*other, *known->merged, survey);
  }
}

}  // namespace

Result<Survey> SurveyInputs(std::span<const std::unique_ptr<RecordSource>> inputs) {
  Survey survey{.inputs = std::vector<Alignment>(inputs.size())};
  std::vector<ObservedLink> all;
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (Status read = ObserveLinks(*inputs[input], input, all); !read) return Forward(read);
  }
  ShareNames(all, survey);

  const std::vector<LinkPair> pairs = PairsWithSameEnds(all);
  AlignClocks(DelaysOf(pairs), survey);
  JoinCopies(pairs, survey);
  for (ObservedLink& seen : all) {
    if (!seen.merged) AddToMergedLink(seen, survey.links.size(), survey);
  }
  return survey;
}

}  // namespace wiretape
