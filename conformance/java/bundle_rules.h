// The rules about bundles: runs of packets between two delimiters, which a client applies in one
// tick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

#include "conformance/check/findings.h"
#include "core/record/record.h"

namespace wiretape::java {

// Follows the server's play packets on one link. A delimiter only toggles, so after a loss it is
// not known which of them open a bundle, and nothing is judged until the next login.
class BundleRules {
 public:
  // `findings` must outlive it.
  explicit BundleRules(Findings& findings) : findings_(findings) {}

  // Takes each play packet from the server in order, whatever its outcome.
  void OnPacket(const Record& record, const Message& message);

  // A delimiter may be missing.
  void OnLoss() { is_in_step_ = false; }

  bool is_inside_bundle() const { return open_.has_value(); }

  // The link or the recording has ended, which it may do in the middle of any bundle.
  void Finish();

 private:
  struct Bundle {
    uint64_t opened_by = 0;  // The number of the delimiter's record.
    int64_t opened_ns = 0;
    uint64_t last_record = 0;
    size_t packets = 0;
    std::set<EntityId> moved;
    bool moves_one_twice = false;  // A server moves an entity at most once a tick.
    bool is_old = false;           // A packet has joined it after 5 s.
    bool is_reported = false;
  };

  void AddToBundle(const Record& record, const Message& message);
  void ReportOpen(std::string_view evidence);

  Findings& findings_;
  std::optional<Bundle> open_;
  bool is_in_step_ = true;  // Whether it is known which delimiters open a bundle.
  bool has_seen_login_ = false;
};

}  // namespace wiretape::java
