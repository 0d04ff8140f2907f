// The losses of an input, each with the stretch of the axis that it covers.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/recent_map.h"
#include "core/record/record.h"
#include "core/value/value.h"

namespace wiretape {

// A gap lies somewhere between what its sender was last seen to send and what it sent next, so it
// covers all of that. Bytes that could not be read have times of their own, and a run of such
// records is one loss. Call Add for each record in order, and then Finish.
class LossList {
 public:
  // Beyond this many, the losses of each kind are joined into one.
  static constexpr size_t kMostListed = 1000;

  // What to do about a link that could not be decrypted.
  using Advice = std::function<std::string_view(const Link& link)>;

  // The loss that a record belongs to.
  struct Found {
    size_t index;
    bool is_new;
  };

  explicit LossList(Advice advice) : advice_(std::move(advice)) {}

  // `place` is the record's on the axis. Gives nothing for a record that is no loss.
  std::optional<Found> Add(const Record& record, double place);

  // As page/losses.js describes it.
  Value Finish();

 private:
  static constexpr size_t kRememberedLinks = 50'000;

  struct Loss {
    RecordKind kind;
    std::optional<uint64_t> first_record;  // Nothing for damage, which has no number.
    uint64_t last_record = 0;
    uint64_t records = 0;
    uint64_t bytes = 0;
    double start = 0;
    double at = 0;  // The place of its first record.
    double end = 0;
    std::string from;
    std::string to;
    std::string why;
    bool is_mixture = false;
  };

  // What one end of a link has sent, or all ends of all links.
  struct Flow {
    std::optional<double> last_place;
    std::vector<size_t> awaiting_next;  // The gaps since then.
    std::optional<size_t> run;          // The unread bytes that it last sent.
  };

  Found AddLoss(const Record& record, double place, Flow& flow);
  Loss LossOf(const Record& record, double place, const Flow& flow);
  void Extend(Flow& flow, double place);

  Advice advice_;
  std::vector<Loss> losses_;
  std::map<RecordKind, size_t> mixtures_;
  RecentMap<uint32_t, std::array<Flow, 2>> links_{kRememberedLinks};  // By id, and by sender.
  Flow all_;
  double last_undated_loss_ = 0;
};

}  // namespace wiretape
