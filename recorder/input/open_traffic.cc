#include "recorder/input/open_traffic.h"

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/json_lines/json_lines_reader.h"
#include "core/protocol/protocol_list.h"
#include "core/record/filters.h"
#include "core/trace/trace_parts.h"
#include "core/trace/trace_reader.h"
#include "recorder/flows/recorder.h"
#include "recorder/input/capture_source.h"
#include "recorder/keys/decrypt.h"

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

// Text in UTF-8 or UTF-16 whose first character that matters is a brace, or that has none.
bool LooksLikeJsonLines(ByteView start) {
  constexpr std::string_view kMarksAndSpace("\xef\xbb\xbf\xff\xfe \t\r\n\0", 10);
  const size_t first = AsText(start).find_first_not_of(kMarksAndSpace);
  if (first != std::string_view::npos) return start[first] == '{';
  return start.size() < 2 || start[0] != 0 || start[1] != 0;
}

Result<Format> Recognize(const ProtocolList& protocols, Input& input) {
  ByteView start = input.Peek(12);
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
  return Fail(
      "{}: is not a trace, a pcap or pcapng file, a ReplayMod recording, or JSON Lines (one object "
      "a line); line 1 starts "
      "{}",
      input.name(), Quoted(AsText(start.first(std::min<size_t>(start.size(), 24)))));
}

void ApplyOptions(const ProtocolList& protocols, const TrafficOptions& options, Link& link) {
  if (link.captured_at.empty()) link.captured_at = options.captured_at;
  const TrafficHints& hints = options.hints;
  if (!hints.protocol.empty() && hints.protocol != link.protocol) return;
  if (link.version == 0) link.version = hints.version;
  const Codec* codec = protocols.FindCodec(link.protocol);
  if (codec != nullptr && link.version != 0 && !codec->Knows(link.version) &&
      codec->Knows(hints.read_as))
    link.read_as = hints.read_as;
}

}  // namespace

bool IsTrace(const ProtocolList& protocols, Input& input) {
  const Result<Format> format = Recognize(protocols, input);
  return format && format->kind == Format::kTrace;
}

Result<std::unique_ptr<RecordSource>> OpenTraffic(const ProtocolList& protocols,
                                                  std::vector<Input> inputs,
                                                  const TrafficOptions& options) {
  const TrafficHints& hints = options.hints;
  std::vector<std::unique_ptr<RecordSource>> sources;
  std::vector<Input> captures;
  const auto end_captures = [&] {
    if (captures.empty()) return;
    sources.push_back(
        std::make_unique<CaptureSource>(protocols, std::exchange(captures, {}), hints));
  };
  // A recording takes the place of the first of its parts to be named.
  std::map<uint64_t, std::pair<size_t, std::vector<Input>>> recordings;
  for (Input& input : inputs) {
    const Result<Format> format = Recognize(protocols, input);
    if (!format) return Forward(format);
    if (format->kind == Format::kCapture) {
      captures.push_back(std::move(input));
      continue;
    }
    end_captures();
    if (format->kind == Format::kJsonLines) {
      sources.push_back(std::make_unique<JsonLinesReader>(
          protocols, std::move(input), LineDefaults{hints.protocol, hints.version}));
    } else if (format->kind == Format::kOfAProtocol) {
      Result<std::unique_ptr<RecordSource>> recording =
          format->of_protocol->open(std::move(input), hints);
      if (!recording) return recording;
      sources.push_back(std::move(*recording));
    } else if (const uint64_t id = RecordingOf(input); id == 0) {
      sources.push_back(std::make_unique<TraceReader>(std::move(input)));
    } else {
      auto& [place, parts] = recordings[id];
      if (parts.empty()) {
        place = sources.size();
        sources.emplace_back();
      }
      parts.push_back(std::move(input));
    }
  }
  end_captures();
  for (auto& [id, recording] : recordings) {
    Result<std::unique_ptr<RecordSource>> parts = OpenParts(std::move(recording.second));
    if (!parts) return parts;
    sources[recording.first] = std::move(*parts);
  }

  std::unique_ptr<RecordSource> source = Concatenate(std::move(sources));
  if (hints.version != 0 || hints.read_as != 0 || !options.captured_at.empty())
    source = EditLinks(std::move(source), [&protocols, options](Link& link) {
      ApplyOptions(protocols, options, link);
    });
  if (!options.keys.empty()) source = Decrypt(protocols, std::move(source), options.keys);
  return source;
}

}  // namespace wiretape
