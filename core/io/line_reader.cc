#include "core/io/line_reader.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/base/utf16.h"

namespace wiretape {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr std::string_view kUtf16BigEndianMark = "\xfe\xff";
constexpr std::string_view kUtf16LittleEndianMark = "\xff\xfe";
constexpr size_t kUnitBytes = 2;

// The UTF-8 of an input in UTF-16. All that precedes a fault is yielded before the error.
class Utf16Source : public ByteSource {
 public:
  Utf16Source(Input utf16, std::endian order) : utf16_(std::move(utf16)), order_(order) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    if (unread_.empty()) {
      if (Status converted = ConvertMore(); !converted) return Forward(converted);
    }
    const size_t size = std::min(into.size(), unread_.size());
    std::copy_n(unread_.begin(), size, into.begin());
    unread_.remove_prefix(size);
    return size;
  }

  std::string damage() const override { return utf16_.damage(); }

 private:
  // Converts what has arrived. The input may be a live pipe, so this waits for one character only.
  Status ConvertMore() {
    ConvertedText converted = ConvertUtf16Prefix(utf16_.Peek(kUnitBytes), order_);
    if (converted.text.empty() && !converted.stopped_at_invalid) {
      // Only the first half of a surrogate pair is here.
      converted = ConvertUtf16Prefix(utf16_.Peek(2 * kUnitBytes), order_);
    }
    utf16_.Skip(converted.bytes_used);
    utf8_ = std::move(converted.text);
    unread_ = utf8_;
    if (!unread_.empty()) return {};

    if (!utf16_.status()) return utf16_.status();
    if (converted.stopped_at_invalid) {
      return Fail("is not valid UTF-16 at byte {}: half of a surrogate pair stands alone",
                  utf16_.offset());
    }
    // Damaged compressed data may stop anywhere, and is reported as damage.
    if (utf16_.Peek(1).empty() || !damage().empty()) return {};
    return Fail("is not valid UTF-16 at byte {}: it ends inside a character", utf16_.offset());
  }

  Input utf16_;
  std::endian order_;
  std::string utf8_;
  std::string_view unread_;  // The end of `utf8_`.
};

// Stands in for UTF-16 that has no mark, so that the refusal comes as any failed read does.
class UnmarkedUtf16Source : public ByteSource {
 public:
  Result<size_t> Read(std::span<uint8_t> /*into*/) override {
    return Fail(
        "seems to be UTF-16 without a byte-order mark, since its first character has a zero byte; "
        "save it as UTF-8, or as UTF-16 with the mark");
  }
};

Input AsUtf8(Input input) {
  const std::string_view start = AsText(input.Peek(kUnitBytes));
  if (start.size() < kUnitBytes) return input;
  std::string name = input.name();
  if (start.starts_with(kUtf16BigEndianMark)) {
    return {std::move(name), std::make_unique<Utf16Source>(std::move(input), std::endian::big)};
  }
  if (start.starts_with(kUtf16LittleEndianMark)) {
    return {std::move(name), std::make_unique<Utf16Source>(std::move(input), std::endian::little)};
  }
  const bool starts_as_wide_ascii = (start[0] == '\0') != (start[1] == '\0');
  if (starts_as_wide_ascii) return {std::move(name), std::make_unique<UnmarkedUtf16Source>()};
  return input;
}

// The size of the text if it has no line end from `from` on.
size_t FindLineEnd(std::string_view text, size_t from) {
  // Searching for one character is fast. The window bounds the cost if lines end with the other.
  constexpr size_t kWindowBytes = 2 * kKiB;
  for (; from < text.size(); from += kWindowBytes) {
    const std::string_view window = text.substr(from, kWindowBytes);
    const size_t line_feed = window.find('\n');
    const size_t end = std::min(line_feed, window.substr(0, line_feed).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return text.size();
}

}  // namespace

LineReader::LineReader(Input input) : input_(AsUtf8(std::move(input))) {}

void LineReader::SkipRestOfLongLine() {
  while (in_long_line_) {
    const std::string_view text = AsText(input_.Peek(1));
    if (text.empty()) return;
    const size_t end = FindLineEnd(text, 0);
    in_long_line_ = end == text.size();
    after_carriage_return_ = !in_long_line_ && text[end] == '\r';
    input_.Skip(in_long_line_ ? end : end + 1);
  }
}

Result<std::string_view> LineReader::TakeLine() {
  ++line_number_;
  std::string_view text = AsText(input_.Peek(1));
  size_t end = FindLineEnd(text, 0);
  while (end == text.size() && end <= kMaxLineBytes) {
    text = AsText(input_.Peek(end + 1));
    const bool input_has_ended = text.size() == end;
    if (input_has_ended) break;
    end = FindLineEnd(text, end);
  }
  if (end > kMaxLineBytes) {
    in_long_line_ = true;
    return Fail("{}: longer than the limit of {} MiB", place(), kMaxLineBytes / kMiB);
  }
  unterminated_ = end == text.size();
  after_carriage_return_ = !unterminated_ && text[end] == '\r';
  input_.Skip(unterminated_ ? end : end + 1);

  // Half a line would be blamed for what is the fault of the read.
  if (unterminated_ && !input_.status()) return Forward(input_.status());
  return text.substr(0, end);
}

Result<std::optional<std::string_view>> LineReader::Next() {
  SkipRestOfLongLine();
  while (true) {
    const ByteView ahead = input_.Peek(1);
    if (ahead.empty()) break;

    // The LF of a CRLF is skipped only now, because waiting for it would hold up the line before.
    const bool completes_crlf = after_carriage_return_ && ahead.front() == '\n';
    after_carriage_return_ = false;
    if (completes_crlf) {
      input_.Skip(1);
      continue;
    }

    const Result<std::string_view> taken = TakeLine();
    if (!taken) return Forward(taken);
    std::string_view line = *taken;
    // Files that were joined together have a mark at each seam.
    if (line.starts_with(kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
    line = Trim(line);
    if (!line.empty()) return line;
  }
  if (!input_.status()) return Forward(input_.status());
  return std::nullopt;
}

Status LineReader::ForEachUncommented(FunctionRef<Status(std::string_view)> visit) {
  while (true) {
    const Result<std::optional<std::string_view>> line = Next();
    if (!line) return Forward(line);
    if (!*line) break;
    const std::string_view text = Trim((*line)->substr(0, (*line)->find('#')));
    if (text.empty()) continue;
    if (Status visited = visit(text); !visited) return Forward(visited, place());
  }
  if (!input_.damage().empty()) return Fail("{}: {}", input_.name(), input_.damage());
  return {};
}

std::string LineReader::place() const {
  return fmt::format("{}: line {}", input_.name(), line_number_);
}

}  // namespace wiretape
