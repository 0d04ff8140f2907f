#include "conformance/java/bundle_rules.h"

#include "conformance/java/rule_book.h"
#include "core/java/codec.h"

namespace wiretape::java {
namespace {

// The game's own limit.
constexpr size_t kMaxBundlePackets = 4096;

// A hundred ticks. A stalled connection can be as slow, so in mid-stream age alone proves nothing.
constexpr int64_t kOldAge = 5 * kSecond;

}  // namespace

void BundleRules::OnPacket(const Record& record, const Message& message) {
  const Kind kind = KindOf(message.type);
  if (kind == Kind::kLogin) {
    open_.reset();
    is_in_step_ = true;
    has_seen_login_ = true;
  } else if (!open_) {
    if (kind == Kind::kBundleDelimiter) open_ = Bundle{record.number, record.time_ns};
  } else if (kind == Kind::kBundleDelimiter) {
    open_.reset();
  } else if (kind == Kind::kReconfigure) {
    open_->last_record = record.number;
    ReportOpen("the server goes back to configuration");
    open_.reset();
  } else {
    AddToBundle(record, message);
  }
}

void BundleRules::AddToBundle(const Record& record, const Message& message) {
  Bundle& bundle = *open_;
  bundle.last_record = record.number;
  ++bundle.packets;
  if (bundle.packets == kMaxBundlePackets + 1 && is_in_step_) {
    findings_.Report(GetCodec(), kBundleTooLong, std::nullopt, {bundle.opened_by, record.number},
                     "a bundle holds more than {} packets", kMaxBundlePackets);
    bundle.is_reported = true;
  }
  if (bundle.packets > kMaxBundlePackets) return;

  if (KindOf(message.type) == Kind::kMove && !message.entities.empty()) {
    const bool is_first_move = bundle.moved.insert(*message.subject()).second;
    if (!is_first_move) bundle.moves_one_twice = true;
  }
  if (Elapsed(bundle.opened_ns, record.time_ns) >= kOldAge) bundle.is_old = true;
  if (bundle.is_old && bundle.moves_one_twice) ReportOpen("entities have moved in it for 5 s");
}

void BundleRules::Finish() {
  if (!open_) return;
  if (open_->moves_one_twice) ReportOpen("it holds the moves of more than one tick");
  if (open_->is_old) ReportOpen("packets have gone into it for 5 s");
}

void BundleRules::ReportOpen(std::string_view evidence) {
  if (!is_in_step_ || !has_seen_login_ || open_->is_reported) return;
  open_->is_reported = true;
  findings_.Report(GetCodec(), kBundleNotClosed, std::nullopt,
                   {open_->opened_by, open_->last_record}, "a bundle is still open, though {}",
                   evidence);
}

}  // namespace wiretape::java
