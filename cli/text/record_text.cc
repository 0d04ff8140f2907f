#include "cli/text/record_text.h"

#include "cli/text/times.h"
#include "core/base/text.h"
#include "core/protocol/record_decoder.h"
#include "core/value/summary.h"

namespace wiretape::cli {
namespace {

constexpr size_t kBytesPerRow = 16;

std::string Describe(const Inspection& inspection, ByteView bytes) {
  std::vector<std::string> words;
  if (inspection.type != nullptr) words.emplace_back(inspection.type->name);
  if (!inspection.parts.empty()) {
    std::vector<std::string> parts;
    parts.reserve(inspection.parts.size());
    for (const Inspection& part : inspection.parts) parts.push_back(Describe(part, {}));
    return fmt::format("{} [{}]{}", words.front(), Join(parts, "; "),
                       inspection.outcome == Outcome::kMalformed ? " (malformed)" : "");
  }
  if (std::string fields = Summarize(inspection.fields); !fields.empty())
    words.push_back(std::move(fields));
  if (!inspection.game.is_null())
    words.push_back(fmt::format("game={{{}}}", Summarize(inspection.game)));
  if (inspection.fields.is_null() && !bytes.empty())
    words.push_back(fmt::format("<{}>", Count(bytes.size(), "byte")));
  if (!inspection.tail.empty())
    words.push_back(fmt::format("tail=<{}>", Count(inspection.tail.size(), "byte")));
  if (inspection.outcome != Outcome::kOk) {
    words.push_back(fmt::format("({}: {})", Name(inspection.outcome),
                                Printable(inspection.problem.ToString())));
  }
  return Join(words, " ");
}

// An id that is bytes shows only by its size among the fields, so it is added behind them.
std::string NameOfSubject(const ProtocolList& protocols, const Record& record,
                          std::string_view description) {
  const Codec* codec = protocols.CodecOf(*record.link);
  if (codec == nullptr || !codec->traits().has_named_entities) return "";
  Arena arena;
  const std::optional<EntityId> subject =
      codec->Decode(record.context(), record.payload, arena).subject();
  const std::string name = subject ? codec->EntityName(*subject) : "";
  return description.contains(name) ? "" : fmt::format(" (entity {})", name);
}

std::string HexRows(ByteView payload, size_t offset, size_t size, std::string_view label) {
  std::string rows;
  for (size_t at = offset; at < offset + size; at += kBytesPerRow) {
    std::string hex;
    for (size_t i = at; i < std::min(at + kBytesPerRow, offset + size); ++i)
      hex += fmt::format(" {:02x}", payload[i]);
    rows += at == offset && !label.empty() ? fmt::format("  {:>6} {:<48}  {}\n", at, hex, label)
                                           : fmt::format("  {:>6} {}\n", at, hex);
  }
  return rows;
}

// A path that would fill several lines loses its middle.
std::string ShortPath(const SpanPath& path) {
  constexpr size_t kKeptAtEachEnd = 60;
  std::string text = path.ToString();
  if (text.size() <= 3 * kKeptAtEachEnd) return text;
  return fmt::format("{} ... {}", text.substr(0, kKeptAtEachEnd),
                     text.substr(text.size() - kKeptAtEachEnd));
}

void AppendHexDump(const Inspection& inspection, ByteView payload, std::string& rows) {
  size_t covered = 0;
  ForEachFlatSpan(inspection, [&](const FieldSpan& span) {
    const std::string what = span.value ? " = " + SummarizeValue(*span.value) : " (framing)";
    rows += HexRows(payload, covered, span.offset - covered, "(not decoded)");
    rows += HexRows(payload, span.offset, span.size, ShortPath(span.path) + what);
    covered = span.offset + span.size;
  });
  rows += HexRows(payload, covered, payload.size() - covered, "(not decoded)");
}

}  // namespace

std::string RecordHeading(const Record& record) {
  std::string heading = record.is_stand_in()
                            ? "--"
                            : fmt::format("#{} {}", record.number, FormatTime(record.time_ns));
  const std::string from = record.from().Label();
  const std::string to = record.to().Label();
  if (from.empty() && to.empty()) return heading;
  return Printable(fmt::format("{} {} {} {}", heading, from,
                               record.delivery == Delivery::kSequenced ? "~>" : ">", to));
}

std::string RecordText(const ProtocolList& protocols, const Record& record, bool hex,
                       GameValues* game) {
  if (record.is_message()) {
    Inspection inspection =
        InspectRecord(protocols, record, hex ? Codec::Detail::kSpans : Codec::Detail::kLabels);
    if (game != nullptr) game->AddTo(record, inspection);
    const std::string description = Describe(inspection, record.payload);
    std::string text = fmt::format("{} {}{}\n", RecordHeading(record), description,
                                   NameOfSubject(protocols, record, description));
    if (hex) AppendHexDump(inspection, record.payload, text);
    return text;
  }
  const bool wire = HoldsWireBytes(record.kind);
  const std::string detail =
      wire ? Count(record.payload.size(), "byte") : Printable(AsText(record.payload));
  return fmt::format("{} ({}{}{})\n{}", RecordHeading(record), Name(record.kind),
                     detail.empty() ? "" : ": ", detail,
                     hex && wire ? HexRows(record.payload, 0, record.payload.size(), "") : "");
}

}  // namespace wiretape::cli
