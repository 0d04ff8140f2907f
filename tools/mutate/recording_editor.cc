#include "tools/mutate/recording_editor.h"

#include "protocols/built_in.h"

namespace wiretape::mutate {

RecordingEditor::RecordingEditor(std::span<const OwnedRecord> recording, Site site)
    : recording_(recording),
      site_(site),
      record_(recording[site.record].view()),
      codec_(*BuiltInProtocols().FindCodec(record_.link->protocol)) {
  Arena arena;
  const Message message = codec_.Decode(record_.context(), record_.payload, arena);
  const Message& unit = site.part ? message.parts[*site.part] : message;
  name_ = unit.name();
  bytes = ToBuffer(unit.bytes);
  fields = codec_.Inspect(record_.context(), bytes).fields;
}

Result<Buffer> RecordingEditor::Encoded(const Record& record, std::string_view message,
                                        const Value& content) const {
  return codec_.EncodeFields(record.context(),
                             Value::Object({{"message", message}, {"fields", content}}));
}

bool RecordingEditor::Substitute(const std::vector<Buffer>& messages) {
  changed_index_ = site_.record;
  if (!site_.part) {
    for (const Buffer& message : messages)
      replacements_.emplace_back(record_.With(RecordKind::kMessage, message));
    return true;
  }
  const Inspection batch = codec_.Inspect(record_.context(), record_.payload);
  Value items = Value::Array();
  for (size_t i = 0; i < batch.parts.size(); ++i) {
    if (i != site_.part) {
      items.Push(batch.fields["items"].items()[i]);
      continue;
    }
    for (const Buffer& message : messages) items.Push(Value::Hex(message));
  }
  const Buffer changed =
      Encoded(record_, batch.type->name, Value::Object({{"items", items}})).value();
  replacements_.emplace_back(record_.With(RecordKind::kMessage, changed));
  return true;
}

bool RecordingEditor::Replace() { return Substitute({Encoded(record_, name_, fields).value()}); }
bool RecordingEditor::ReplaceBytes() { return Substitute({bytes}); }
bool RecordingEditor::Drop() { return Substitute({}); }

bool RecordingEditor::Repeat(int64_t delay_ns) {
  if (delay_ns == 0) return Substitute({bytes, bytes});
  return Insert(delay_ns, sender(), receiver(), name_, fields);
}

size_t RecordingEditor::IndexAfter(int64_t delay_ns) const {
  size_t index = site_.record;
  while (index + 1 < recording_.size() &&
         recording_[index + 1].view().time_ns <= record_.time_ns + delay_ns)
    ++index;
  return index;
}

bool RecordingEditor::Insert(int64_t delay_ns, std::string_view from, std::string_view to,
                             std::string_view message, const Value& content,
                             std::string_view other_than) {
  // It goes just after a message on such a link, which is then certain to be open.
  const size_t last = IndexAfter(delay_ns + kSecond);
  for (size_t index = IndexAfter(delay_ns); index <= last; ++index) {
    Record neighbour = recording_[index].view();
    const std::string its_sender = neighbour.from().Label();
    const std::string its_receiver = neighbour.to().Label();
    const bool fits = neighbour.is_message() && its_sender.starts_with(from) &&
                      its_receiver.starts_with(to) && its_sender != other_than &&
                      its_receiver != other_than;
    if (!fits) continue;
    changed_index_ = index;
    replacements_.emplace_back(neighbour);
    neighbour.delivery = Delivery::kReliable;
    replacements_.emplace_back(
        neighbour.With(RecordKind::kMessage, Encoded(neighbour, message, content).value()));
    return true;
  }
  return false;
}

CheckResult RecordingEditor::Checked() const {
  Checker checker(BuiltInProtocols());
  uint64_t number = 0;
  for (size_t index = 0; index < recording_.size(); ++index) {
    const auto records =
        index == changed_index_ ? std::span(replacements_) : recording_.subspan(index, 1);
    for (const OwnedRecord& owned : records) {
      Record record = owned.view();
      record.number = number;
      ++number;
      checker.Add(record);
    }
  }
  return std::move(checker).Finish();
}

}  // namespace wiretape::mutate
