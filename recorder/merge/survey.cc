#include "recorder/merge/survey.h"

#include <algorithm>
#include <array>
#include <deque>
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
constexpr size_t kMaxSamples = 1'000'000;  // Of all links. Beyond it, each keeps fewer.
constexpr size_t kMaxLinksComparedInFull = 64;
constexpr int64_t kNegligibleSkew = 100 * kMillisecond;  // It cannot be told from latency.
constexpr int64_t kLongestTransit = 10 * kSecond;

// The messages with the smallest hashes, sorted by hash. Two copies of a link choose the same ones.
struct SampledMessage {
  uint64_t hash;
  int64_t time_ns;
};
using Sample = std::vector<SampledMessage>;

// A link as one input holds it.
struct ObservedLink {
  size_t input;
  Link link;
  int64_t first_ns;
  std::array<Sample, 2> samples;  // By sender.
  std::optional<size_t> merged;   // Its index in Survey::links, once it has one.

  // Inputs may list the ends in either order, so direction 0 is from the end with the lower label.
  bool is_swapped() const { return link.ends[1].Label() < link.ends[0].Label(); }
  const Sample& sample(int direction) const { return samples[direction ^ (is_swapped() ? 1 : 0)]; }
};

using ObservedLinks = std::deque<ObservedLink>;
using LinkPair = std::pair<ObservedLink*, ObservedLink*>;

// For each ordered pair of inputs, the Delays of all the links that they may share.
using DelaysByInputs = std::map<std::pair<size_t, size_t>, std::vector<int64_t>>;

// For each message that both saw in one direction: how much later `b` saw it.
std::vector<int64_t> Delays(const ObservedLink& a, const ObservedLink& b, int direction) {
  std::vector<int64_t> delays;
  for (const auto& [hash, time_ns] : a.sample(direction)) {
    const Sample& others = b.sample(direction);
    const auto found = std::ranges::lower_bound(others, hash, {}, &SampledMessage::hash);
    if (found != others.end() && found->hash == hash)
      delays.push_back(Elapsed(time_ns, found->time_ns));
  }
  return delays;
}

// Collects the links of all inputs, with their samples.
class Observer {
 public:
  Status Read(RecordSource& source, size_t input) {
    std::map<uint32_t, size_t> places;
    return ForEachRecord(source, [&](const Record& record) -> Status {
      // Among the other inputs' records, this would make the rules forget them too.
      if (record.starts_another_trace()) {
        return Fail(
            "input {} holds several traces, of which one starts at record {}; give each as an "
            "input of its own",
            input + 1, record.number);
      }
      if (record.link->id == NoLink().id) return {};
      const auto [place, added] = places.try_emplace(record.link->id, links_.size());
      if (added) links_.push_back({input, *record.link, record.time_ns});
      if (!record.is_message() && record.kind != RecordKind::kEncrypted) return {};
      Add({Hash(record.payload), record.time_ns}, links_[place->second].samples[record.sender]);
      return {};
    });
  }

  ObservedLinks& links() { return links_; }

 private:
  void Add(SampledMessage message, Sample& sample) {
    const auto place = std::ranges::lower_bound(sample, message.hash, {}, &SampledMessage::hash);
    const auto index = place - sample.begin();
    const bool is_full = sample.size() == sample_size_;
    if (place == sample.end() ? is_full : place->hash == message.hash) return;
    if (is_full) sample.pop_back();
    sample.insert(sample.begin() + index, message);
    if (!is_full) ++total_;
    if (total_ > kMaxSamples && sample_size_ > 4) HalveSamples();
  }

  void HalveSamples() {
    sample_size_ /= 2;
    total_ = 0;
    for (ObservedLink& link : links_) {
      for (Sample& sample : link.samples) {
        sample.resize(std::min(sample.size(), sample_size_));
        sample.shrink_to_fit();
        total_ += sample.size();
      }
    }
  }

  ObservedLinks links_;
  size_t sample_size_ = kSamplesPerDirection;
  size_t total_ = 0;
};

// A capture that missed a handshake knows a node only by its address.
void ShareNames(ObservedLinks& all, Survey& survey) {
  std::map<std::string, Endpoint> best;  // Only for the addresses that stand in for a name.
  for (const ObservedLink& seen : all) {
    for (const Endpoint& end : seen.link.ends) {
      if (!end.address.empty() && end.name == end.address) best.try_emplace(end.address, end);
    }
  }
  const auto rank = [](const Endpoint& end) {
    return (end.name != end.address ? 2 : 0) + (end.role.empty() ? 0 : 1);
  };
  for (const ObservedLink& seen : all) {
    for (const Endpoint& end : seen.link.ends) {
      const auto known = best.find(end.address);
      if (known != best.end() && rank(end) > rank(known->second)) known->second = end;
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

// The links, of any input, that have the same protocol and the same ends.
using Group = std::vector<ObservedLink*>;

std::vector<Group> GroupByEnds(ObservedLinks& all) {
  std::map<std::string, Group> by_ends;
  for (ObservedLink& seen : all) {
    const auto [low, high] = std::minmax({seen.link.ends[0].Label(), seen.link.ends[1].Label()});
    by_ends[fmt::format("{}\n{}\n{}", seen.link.protocol, low, high)].push_back(&seen);
  }
  std::vector<Group> groups;
  groups.reserve(by_ends.size());
  for (auto& [ends, group] : by_ends) groups.push_back(std::move(group));
  return groups;
}

// Each pair of the group's links that are in different inputs.
void AddAllPairs(std::span<ObservedLink* const> group, std::vector<LinkPair>& pairs) {
  for (ObservedLink* a : group) {
    for (ObservedLink* b : group) {
      if (a->input < b->input) pairs.emplace_back(a, b);
    }
  }
}

// Two nodes that reconnect again and again make too many pairs to compare. Before the clocks are
// aligned, only a message that few links have can show which belong together.
void AddPairsByRareMessage(const Group& group, size_t inputs, std::vector<LinkPair>& pairs) {
  std::map<uint64_t, Group> by_hash;
  for (ObservedLink* link : group) {
    for (const Sample& sample : link->samples) {
      constexpr size_t kMessagesTried = 4;
      for (size_t i = 0; i < std::min(sample.size(), kMessagesTried); ++i)
        by_hash[sample[i].hash].push_back(link);
    }
  }
  for (const auto& [hash, holders] : by_hash) {
    if (holders.size() <= inputs) AddAllPairs(holders, pairs);
  }
}

// Afterwards, a link's copies are also among those that start next before and after it.
void AddPairsByTime(const Group& group, const Survey& survey, std::vector<LinkPair>& pairs) {
  std::vector<std::multimap<int64_t, ObservedLink*>> by_input(survey.inputs.size());
  const auto start_of = [&](const ObservedLink* link) {
    return Shifted(link->first_ns, survey.inputs[link->input].clock_shift_ns);
  };
  for (ObservedLink* link : group) by_input[link->input].emplace(start_of(link), link);
  for (ObservedLink* link : group) {
    for (size_t other = link->input + 1; other < by_input.size(); ++other) {
      const auto next = by_input[other].lower_bound(start_of(link));
      if (next != by_input[other].end()) pairs.emplace_back(link, next->second);
      if (next != by_input[other].begin()) pairs.emplace_back(link, std::prev(next)->second);
    }
  }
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
  Observer observer;
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (Status read = observer.Read(*inputs[input], input); !read) return Forward(read);
  }
  ObservedLinks& all = observer.links();
  ShareNames(all, survey);

  const std::vector<Group> groups = GroupByEnds(all);
  const auto is_large = [&](const Group& group) {
    return group.size() > kMaxLinksComparedInFull + inputs.size();
  };
  std::vector<LinkPair> pairs;
  for (const Group& group : groups) {
    if (is_large(group)) {
      AddPairsByRareMessage(group, inputs.size(), pairs);
    } else {
      AddAllPairs(group, pairs);
    }
  }
  AlignClocks(DelaysOf(pairs), survey);
  for (const Group& group : groups) {
    if (is_large(group)) AddPairsByTime(group, survey, pairs);
  }
  JoinCopies(pairs, survey);
  for (ObservedLink& seen : all) {
    if (!seen.merged) AddToMergedLink(seen, survey.links.size(), survey);
  }
  return survey;
}

}  // namespace wiretape
