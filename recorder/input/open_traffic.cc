#include "recorder/input/open_traffic.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/json_lines/line_parts.h"
#include "core/protocol/protocol_list.h"
#include "core/record/filters.h"
#include "core/record/record.h"
#include "core/trace/trace_file.h"
#include "core/trace/trace_parts.h"
#include "core/trace/trace_reader.h"
#include "recorder/flows/recorder.h"
#include "recorder/input/capture_source.h"
#include "recorder/keys/decrypt.h"
#include "recorder/lines/line_completer.h"

namespace wiretape {
namespace {

// What a file holds.
struct Format {
  enum Kind : uint8_t { kTrace, kCapture, kJsonLines, kOfAProtocol };
  Kind kind;
  const FileFormat* of_protocol = nullptr;
};

// The first of the protocols' own formats that gives this answer about the file, or null.
const FileFormat* FindFileFormat(const ProtocolList& protocols, ByteView start,
                                 Recognition answer) {
  for (const Protocol& protocol : protocols) {
    for (const FileFormat& format : RecorderOf(&protocol).file_formats) {
      if (format.recognize(start) == answer) return &format;
    }
  }
  return nullptr;
}

// Text in UTF-8 or UTF-16 whose first character that matters is a brace, or that has none. UTF-16
// is accepted even without a byte-order mark, so that LineReader can say what is wrong with it.
bool LooksLikeJsonLines(ByteView start) {
  constexpr std::string_view kMarksAndSpace("\xef\xbb\xbf\xff\xfe \t\r\n\0", 10);
  const size_t first = AsText(start).find_first_not_of(kMarksAndSpace);
  if (first != std::string_view::npos) return start[first] == '{';
  // Two zero bytes start no text, but they may start a trace whose first bytes were wiped.
  return start.size() < 2 || start[0] != 0 || start[1] != 0;
}

// Every kind of file that can be opened, as a list in a sentence.
std::string KnownFormats(const ProtocolList& protocols) {
  std::vector<std::string_view> descriptions = {"a trace", "a pcap or pcapng file"};
  for (const Protocol& protocol : protocols) {
    for (const FileFormat& format : RecorderOf(&protocol).file_formats) {
      if (std::ranges::count(descriptions, format.description) == 0)
        descriptions.push_back(format.description);
    }
  }
  return fmt::format("{}, or JSON Lines (one object a line)", Join(descriptions));
}

Result<Format> Recognize(const ProtocolList& protocols, Input& input) {
  constexpr size_t kSignatureBytes = 12;
  constexpr size_t kQuotedBytes = 24;
  ByteView start = input.Peek(kSignatureBytes);
  if (LooksLikeCapture(start)) return Format{Format::kCapture};
  if (LooksLikeTrace(start)) return Format{Format::kTrace};
  if (const FileFormat* certain = FindFileFormat(protocols, start, Recognition::kYes)) {
    return Format{Format::kOfAProtocol, certain};
  }
  const FileFormat* possible = FindFileFormat(protocols, start, Recognition::kMaybe);
  if (possible == nullptr && LooksLikeJsonLines(start)) return Format{Format::kJsonLines};

  // Far enough to reach the second chunk of a trace that has lost its start.
  start = input.Peek(2 * kMiB);
  if (!input.status()) return Forward(input.status());
  if (LooksLikeTrace(start)) return Format{Format::kTrace};
  if (possible != nullptr) return Format{Format::kOfAProtocol, possible};
  return Fail("{}: is not {}; line 1 starts {}", input.name(), KnownFormats(protocols),
              Quoted(AsText(start.first(std::min(start.size(), kQuotedBytes)))));
}

void ApplyOptions(const ProtocolList& protocols, const TrafficOptions& options, Link& link) {
  if (link.captured_at.empty()) link.captured_at = options.captured_at;
  const Protocol* listed = protocols.Find(link.protocol);
  if (listed != nullptr && listed->schema != nullptr) link.schema = listed->schema;
  const TrafficHints& hints = options.hints;
  if (!hints.protocol.empty() && hints.protocol != link.protocol) return;
  if (link.version == 0) link.version = hints.version;
  const Codec* codec = protocols.CodecOf(link);
  if (codec != nullptr && link.version != 0 && !codec->Knows(link.version) &&
      codec->Knows(hints.read_as))
    link.read_as = hints.read_as;
}

// A file that cannot be read, or whose compressed content is damaged, only seems empty.
bool IsEmpty(Input& input) {
  return input.Peek(1).empty() && input.status().has_value() && input.damage().empty();
}

// Puts notes of its own before those of a source.
class WithNotes : public RecordFilter {
 public:
  WithNotes(std::unique_ptr<RecordSource> source, std::vector<std::string> notes)
      : RecordFilter(std::move(source)), notes_(std::move(notes)) {}

  Result<const Record*> Next() override { return source().Next(); }

  std::vector<std::string> Notes() const override {
    std::vector<std::string> notes = notes_;
    std::ranges::move(RecordFilter::Notes(), std::back_inserter(notes));
    return notes;
  }

 private:
  std::vector<std::string> notes_;
};

// Makes a source of each input, or of each group of inputs that belong together.
class SourceList {
 public:
  SourceList(const ProtocolList& protocols, const TrafficHints& hints, Workers& workers)
      : protocols_(protocols), hints_(hints), workers_(workers) {}

  Status Add(Input input, const PartPlace& place, bool is_one_of_many) {
    const Result<Format> format = Recognize(protocols_, input);
    if (!format) return Forward(format);
    if (is_one_of_many) input.Park();
    if (format->kind == Format::kCapture) {
      captures_.push_back(std::move(input));
      return {};
    }
    EndRunOfCaptures();
    if (format->kind == Format::kTrace) {
      AddTrace(std::move(input), place.recording);
    } else if (format->kind == Format::kJsonLines) {
      AddLines(std::move(input), place);
    } else {
      Result<std::unique_ptr<RecordSource>> source =
          format->of_protocol->open(std::move(input), hints_);
      if (!source) return Forward(source);
      sources_.push_back(std::move(*source));
    }
    return {};
  }

  // All the sources, one after another.
  Result<std::unique_ptr<RecordSource>> Finish() {
    EndRunOfCaptures();
    for (auto& [id, recording] : recordings_) {
      Result<std::unique_ptr<RecordSource>> source =
          OpenParts(std::move(recording.parts), workers_);
      if (!source) return source;
      sources_[recording.place] = std::move(*source);
    }
    for (auto& [id, recording] : recordings_of_lines_) {
      std::vector<Input> parts;
      for (auto& [number, part] : recording.parts) parts.push_back(std::move(part));
      sources_[recording.place] = OpenLines(std::move(parts));
    }
    return Concatenate(std::move(sources_));
  }

 private:
  struct RotatedRecording {
    size_t place = 0;  // In sources_: where the first of its parts was named.
    std::vector<Input> parts;
  };

  struct RotatedLines {
    size_t place = 0;
    std::multimap<uint32_t, Input> parts;  // By their numbers.
  };

  std::unique_ptr<RecordSource> OpenLines(std::vector<Input> parts) const {
    return OpenJsonLines(protocols_, std::move(parts), {hints_.protocol, hints_.version});
  }

  void AddLines(Input input, const PartPlace& place) {
    if (place.recording == 0) {
      std::vector<Input> whole;
      whole.push_back(std::move(input));
      sources_.push_back(OpenLines(std::move(whole)));
      return;
    }
    RotatedLines& recording = recordings_of_lines_[place.recording];
    if (recording.parts.empty()) {
      recording.place = sources_.size();
      sources_.emplace_back();
    }
    recording.parts.emplace(place.part, std::move(input));
  }

  void AddTrace(Input input, uint64_t id) {
    if (id == 0) {
      sources_.push_back(std::make_unique<TraceFile>(std::move(input), workers_));
      return;
    }
    RotatedRecording& recording = recordings_[id];
    if (recording.parts.empty()) {
      recording.place = sources_.size();
      sources_.emplace_back();
    }
    recording.parts.push_back(std::move(input));
  }

  void EndRunOfCaptures() {
    if (captures_.empty()) return;
    sources_.push_back(
        std::make_unique<CaptureSource>(protocols_, std::exchange(captures_, {}), hints_));
  }

  const ProtocolList& protocols_;
  const TrafficHints& hints_;
  Workers& workers_;
  std::vector<std::unique_ptr<RecordSource>> sources_;
  std::vector<Input> captures_;
  std::map<uint64_t, RotatedRecording> recordings_;
  std::map<uint64_t, RotatedLines> recordings_of_lines_;
};

}  // namespace

bool IsTrace(const ProtocolList& protocols, Input& input) {
  const Result<Format> format = Recognize(protocols, input);
  return format && format->kind == Format::kTrace;
}

void LoadFirstSchemas(const ProtocolList& protocols, Input input) {
  constexpr int kRecordsToLookAt = 1000;
  if (!LooksLikeTrace(input.Peek(kFileMagic.size()))) return;
  TraceReader reader(std::move(input));
  for (int i = 0; i < kRecordsToLookAt; ++i) {
    const Record* record = reader.Next().value_or(nullptr);
    if (record == nullptr) return;
    protocols.Of(*record->link);
  }
}

PartPlace PlaceInRecording(Input& input) {
  const std::optional<PartLine> line = PartLine::AtStartOf(input);
  if (!line) return PlaceOf(input);
  return {.recording = line->recording, .part = line->part, .has_header = true};
}

Result<std::unique_ptr<RecordSource>> OpenTraffic(const ProtocolList& protocols,
                                                  std::vector<Input> inputs,
                                                  const TrafficOptions& options) {
  const TrafficHints& hints = options.hints;
  SourceList list(protocols, hints, *options.workers);
  std::vector<std::string> notes;
  const bool are_many = inputs.size() > 1;
  std::vector<PartPlace> places;
  for (Input& input : inputs) {
    // Looking far into a live pipe of JSON Lines would wait for lines that are yet to come.
    const bool may_be_trace = are_many || LooksLikeTrace(input.Peek(1));
    places.push_back(may_be_trace ? PlaceInRecording(input) : PartPlace());
    if (are_many) input.Park();
  }
  PlaceDamagedParts(places);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (are_many && IsEmpty(inputs[i])) {
      notes.push_back(inputs[i].name() + ": is empty");
      continue;
    }
    const Status added = list.Add(std::move(inputs[i]), places[i], are_many);
    if (!added) return Forward(added);
  }
  Result<std::unique_ptr<RecordSource>> joined = list.Finish();
  if (!joined) return joined;

  std::unique_ptr<RecordSource> source = std::move(*joined);
  if (!notes.empty()) source = std::make_unique<WithNotes>(std::move(source), std::move(notes));
  if (hints.version != 0 || hints.read_as != 0 || !options.captured_at.empty() ||
      !protocols.schema_paths().empty())
    source = EditLinks(std::move(source), [&protocols, options](Link& link) {
      ApplyOptions(protocols, options, link);
    });
  if (!options.keys.empty()) source = Decrypt(protocols, std::move(source), options.keys);
  return source;
}

}  // namespace wiretape
