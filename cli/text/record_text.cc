#include "cli/text/record_text.h"

#include <map>

#include "cli/text/times.h"
#include "core/base/text.h"
#include "core/names/message_text.h"
#include "core/protocol/record_decoder.h"
#include "core/value/summary.h"

namespace wiretape::cli {
namespace {

constexpr size_t kBytesPerRow = 16;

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

// What each field means, by its path.
std::map<std::string, std::string> MeaningsOf(const Explanation& explanation) {
  std::map<std::string, std::string> meanings;
  for (const Gloss& gloss : explanation.glosses) meanings[gloss.ValuePath()] = gloss.InWords();
  return meanings;
}

void AppendHexDump(const Inspection& inspection, const Explanation& explanation, ByteView payload,
                   std::string& rows) {
  const std::map<std::string, std::string> meanings = MeaningsOf(explanation);
  size_t covered = 0;
  ForEachFlatSpan(inspection, [&](const FieldSpan& span) {
    std::string what = span.value ? " = " + SummarizeValue(*span.value) : " (framing)";
    const auto meaning = meanings.empty() ? meanings.end() : meanings.find(span.path.ToString());
    if (meaning != meanings.end()) what += fmt::format(" ({})", meaning->second);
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

std::string MessageText(Directory& directory, const Record& record, const Message& message,
                        const Inspection& inspection, TextStyle style) {
  std::string words = MessageInWords(directory, record, message, inspection);
  if (message.outcome == Outcome::kMalformed) words = style.palette.Paint(Tone::kBad, words);
  std::string text =
      fmt::format("{} {}\n", style.palette.Paint(Tone::kFaint, RecordHeading(record)), words);
  if (style.shows_hex) {
    AppendHexDump(inspection, ExplainMessage(directory, record, message, inspection),
                  record.payload, text);
  }
  return text;
}

std::string EventText(const Record& record, TextStyle style) {
  const bool wire = HoldsWireBytes(record.kind);
  const std::string detail =
      wire ? Count(record.payload.size(), "byte") : Printable(AsText(record.payload));
  std::string words =
      fmt::format("({}{}{})", Name(record.kind), detail.empty() ? "" : ": ", detail);
  if (IsLoss(record.kind)) words = style.palette.Paint(Tone::kDoubt, words);
  return fmt::format(
      "{} {}\n{}", style.palette.Paint(Tone::kFaint, RecordHeading(record)), words,
      style.shows_hex && wire ? HexRows(record.payload, 0, record.payload.size(), "") : "");
}

std::string RecordText(const ProtocolList& protocols, const Record& record, TextStyle style) {
  if (!record.is_message()) return EventText(record, style);
  RecordDecoder decoder(protocols);
  Directory directory(protocols);
  const Message& message = decoder.Decode(record);
  directory.Note(record, &message);
  return MessageText(directory, record, message,
                     InspectRecord(protocols, record, Codec::Detail::kSpans), style);
}

}  // namespace wiretape::cli
