// Makes one change to a recording, at one message.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/check/checker.h"
#include "core/record/record.h"

namespace wiretape::mutate {

// A message of a recording, or one part of a batch.
struct Site {
  size_t record;  // An index into the recording.
  std::optional<size_t> part;
  std::optional<EntityId> subject;
};

// It leaves the recording as it is, and holds only the change. The recording must outlive it.
class RecordingEditor {
 public:
  RecordingEditor(std::span<const OwnedRecord> recording, Site site);

  // The message at the site. Changing it has no effect until Replace.
  Value fields;
  Buffer bytes;

  const Record& record() const { return record_; }
  std::string sender() const { return record_.from().Label(); }
  std::string receiver() const { return record_.to().Label(); }

  // Each returns whether the change could be made, as a mutation does.
  bool Replace();       // With `fields`.
  bool ReplaceBytes();  // With `bytes`.
  bool Drop();
  bool Repeat(int64_t delay_ns);

  // Adds a reliable message this long after the site. `from` and `to` are labels, or the start of
  // one, such as "gateway:". Neither end is `other_than`. The recording must have such a link.
  bool Insert(int64_t delay_ns, std::string_view from, std::string_view to,
              std::string_view message, const Value& content, std::string_view other_than = "");

  // Checks the recording with the change.
  CheckResult Checked() const;

 private:
  Result<Buffer> Encoded(const Record& record, std::string_view message,
                         const Value& content) const;

  // Puts these in the place of the site's message: none, one or two.
  bool Substitute(const std::vector<Buffer>& messages);

  // The index of the last record that is at most this long after the site.
  size_t IndexAfter(int64_t delay_ns) const;

  std::span<const OwnedRecord> recording_;
  Site site_;
  Record record_;
  const Codec& codec_;
  std::string_view name_;

  // The record at this index gives way to these.
  size_t changed_index_ = 0;
  std::vector<OwnedRecord> replacements_;
};

}  // namespace wiretape::mutate
