#include "cli/flags/reported_traffic.h"

#include "cli/program/console.h"
#include "core/base/text.h"
#include "core/protocol/ledger.h"
#include "recorder/flows/recorder.h"

namespace wiretape::cli {
namespace {

constexpr uint64_t kMostLossesShown = 10;
constexpr size_t kMostWarnings = 20;

}  // namespace

Result<const Record*> ReportedTraffic::Next() {
  Result<const Record*> next = source().Next();
  if (!next || *next == nullptr) [[unlikely]] {
    if (next) Conclude();
    return next;
  }
  const Record& record = **next;
  if (IsLoss(record.kind)) NoteLoss(record);
  if (record.is_message() && record.link->version != last_version_) {
    last_version_ = record.link->version;
    NoteVersion(*record.link);
  }
  if (record.link->schema != last_schema_) NoteSchema(*record.link);
  if (hints_.version != 0 && record.link->version != hints_.version) NoteContradiction(record);
  ++records_;
  return next;
}

void ReportedTraffic::NoteLoss(const Record& record) {
  diagnostics_.is_incomplete = true;
  if (record.kind == RecordKind::kEncrypted) {
    const Recorder& recorder = RecorderOf(protocols_.Find(record.link->protocol));
    WarnOnce(std::string(recorder.advice_if_encrypted));
    return;
  }
  if (losses_shown_ == kMostLossesShown) {
    ++losses_not_shown_;
    return;
  }
  ++losses_shown_;
  const std::string detail = WhatIsLost(record);
  if (record.link->id == NoLink().id) {
    Say(detail);
    return;
  }
  Say(fmt::format("record {}, from {} to {}: {}", record.number, Printable(record.from().Label()),
                  Printable(record.to().Label()), detail));
}

void ReportedTraffic::NoteVersion(const Link& link) {
  const Codec* codec = protocols_.CodecOf(link);
  if (codec == nullptr || codec->Knows(link.layout_version())) return;
  WarnOnce(link.version == 0
               ? fmt::format("a {} link does not show its version, so its messages stay opaque; "
                             "pass --protocol-version",
                             link.protocol)
               : fmt::format("{} {} is not a known version, so its messages stay opaque; "
                             "--read-as names a version to read it as",
                             link.protocol, link.version));
}

void ReportedTraffic::NoteSchema(const Link& link) {
  last_schema_ = link.schema;
  const std::string problem = protocols_.ProblemWithSchemaOf(link);
  if (problem.empty()) return;
  diagnostics_.is_incomplete = true;
  WarnOnce(fmt::format("the schema that it carries cannot be used; pass --schema: {}", problem));
}

void ReportedTraffic::NoteContradiction(const Record& record) {
  const Link& link = *record.link;
  // A client asks for a server's status with any version.
  const bool may_be_query = record.phase == Phase::kHandshaking || record.phase == Phase::kStatus;
  const bool flag_applies = hints_.protocol.empty() || hints_.protocol == link.protocol;
  if (!record.is_message() || may_be_query || !flag_applies) return;
  if (link.version == last_contradicting_version_) return;
  last_contradicting_version_ = link.version;
  WarnOnce(fmt::format("--protocol-version says {0}, but a {1} link states {2}, and is read as {2}",
                       hints_.version, Printable(link.protocol), link.version));
}

void ReportedTraffic::Say(std::string_view message) {
  std::string warning = fmt::format("{}: {}", name_, message);
  if (diagnostics_.held_back) {
    diagnostics_.held_back->push_back(std::move(warning));
  } else {
    Warn(warning);
  }
}

void ReportedTraffic::WarnOnce(const std::string& message) {
  if (warned_.size() == kMostWarnings || warned_.contains(message)) return;
  warned_.insert(message);
  Say(message);
}

void ReportedTraffic::Conclude() {
  if (losses_not_shown_ > 0) Say(fmt::format("and {} more losses", losses_not_shown_));
  losses_not_shown_ = 0;
  const std::vector<std::string> notes = Notes();
  for (const std::string& note : notes) WarnOnce(note);
  if (records_ > 0 || windowed_) return;
  diagnostics_.is_incomplete = true;
  if (notes.empty()) WarnOnce("holds no record");
}

}  // namespace wiretape::cli
