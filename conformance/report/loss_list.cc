#include "conformance/report/loss_list.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/protocol/ledger.h"
#include "core/record/undated_loss.h"

namespace wiretape {
namespace {

constexpr size_t kLongestReason = 400;

}  // namespace

// A gap goes on for as long as its link does, unless its sender is heard again.
void LossList::Extend(Flow& flow, double place) {
  for (const size_t index : flow.awaiting_next)
    losses_[index].end = std::max(losses_[index].end, place);
}

std::optional<LossList::Found> LossList::Add(const Record& record, double place) {
  const bool is_of_a_link = record.link->id != NoLink().id;
  std::array<Flow, 2>* flows = is_of_a_link ? &links_[record.link->id] : nullptr;
  Flow& flow = is_of_a_link ? (*flows)[record.sender] : all_;
  std::optional<Found> found;
  if (IsLoss(record.kind)) found = AddLoss(record, place, flow);
  if (!is_of_a_link) return found;

  for (Flow* each : {&flows->front(), &flows->back(), &all_}) Extend(*each, place);
  all_.awaiting_next.clear();
  all_.last_place = place;
  if (record.kind == RecordKind::kOpen) *flows = {Flow{place}, Flow{place}};
  if (record.kind == RecordKind::kClose) {
    links_.Erase(record.link->id);
  } else if (HoldsWireBytes(record.kind)) {
    flow.awaiting_next.clear();
    flow.last_place = place;
    if (record.is_message()) flow.run.reset();
  }
  return found;
}

LossList::Loss LossList::LossOf(const Record& record, double place, const Flow& flow) {
  const double last_place = flow.last_place.value_or(record.is_stand_in() ? 0 : place);
  const double at = record.is_stand_in() ? last_place : place;
  Loss loss{.kind = record.kind,
            .start = HoldsWireBytes(record.kind) ? at : std::min(last_place, at),
            .at = at,
            .end = at,
            .from = Printable(record.from().Label()),
            .to = Printable(record.to().Label())};
  if (!record.is_stand_in()) loss.first_record = record.number;
  if (IsUndated(record)) {
    loss.start = std::min(last_undated_loss_, at);
    last_undated_loss_ = at;
  }
  if (!HoldsWireBytes(record.kind)) {
    const size_t shown = std::min(record.payload.size(), kLongestReason);
    loss.why = WhatIsLost(record.With(record.kind, record.payload.first(shown)));
  } else if (record.kind == RecordKind::kEncrypted && advice_) {
    loss.why = advice_(*record.link);
  }
  return loss;
}

LossList::Found LossList::AddLoss(const Record& record, double place, Flow& flow) {
  const bool has_bytes = HoldsWireBytes(record.kind);
  Found found{losses_.size(), true};
  if (has_bytes && flow.run && losses_[*flow.run].kind == record.kind) {
    found = {*flow.run, false};
  } else if (losses_.size() >= kMostListed) {
    const auto [mixture, is_new] = mixtures_.try_emplace(record.kind, losses_.size());
    found = {mixture->second, is_new};
  }
  if (found.is_new) {
    losses_.push_back(LossOf(record, place, flow));
    losses_.back().is_mixture = found.index >= kMostListed;
  }

  Loss& loss = losses_[found.index];
  loss.last_record = record.number;
  ++loss.records;
  if (!record.is_stand_in()) {
    loss.start = std::min(loss.start, place);
    loss.end = std::max(loss.end, place);
  }
  if (has_bytes) {
    loss.bytes += record.payload.size();
    flow.run = found.index;
  } else if (found.is_new && !IsUndated(record)) {
    flow.awaiting_next.push_back(found.index);
  }
  return found;
}

Value LossList::Finish() {
  std::map<RecordKind, uint64_t> counts;
  Value list = Value::Array();
  for (Loss& loss : losses_) {
    counts[loss.kind] += loss.records;
    if (HoldsWireBytes(loss.kind)) {
      const std::string how_much = UnreadBytesInWords(loss.kind, loss.bytes);
      loss.why = loss.why.empty() ? how_much : fmt::format("{}: {}", how_much, loss.why);
    }
    if (loss.is_mixture) {
      loss.why = fmt::format("{}, beyond the {} losses that a page lists one by one",
                             LossesInWords(loss.kind, loss.records), kMostListed);
      loss.from.clear();
      loss.to.clear();
    }
    const Value records =
        loss.first_record ? Value::Array({*loss.first_record, loss.last_record}) : Value();
    list.Push(Value::Object({{"kind", Name(loss.kind)},
                             {"records", records},
                             {"start", loss.start},
                             {"at", loss.at},
                             {"end", loss.end},
                             {"from", loss.from},
                             {"to", loss.to},
                             {"why", loss.why}}));
  }
  Value kinds = Value::Object();
  for (const auto& [kind, count] : counts) kinds.Add(Name(kind), LossesInWords(kind, count));
  return Value::Object({{"kinds", kinds}, {"list", list}});
}

}  // namespace wiretape
