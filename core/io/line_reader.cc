#include "core/io/line_reader.h"

#include <algorithm>

#include "core/base/text.h"

namespace wiretape {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

class Utf16Source : public ByteSource {
 public:
  Utf16Source(Input text, bool big_endian) : text_(std::move(text)), big_endian_(big_endian) {}

  Result<size_t> Read(std::span<uint8_t> into) override {
    // It waits for the source only while it has nothing to give, since that may be a live pipe.
    while (converted_.size() < into.size() && text_.Peek(converted_.empty() ? 2 : 0).size() >= 2)
      Convert();
    if (!text_.status()) return Forward(text_.status());
    const size_t size = std::min(into.size(), converted_.size());
    std::copy_n(converted_.begin(), size, into.begin());
    converted_.erase(0, size);
    return size;
  }

  std::string damage() const override { return text_.damage(); }

 private:
  void Convert() {
    ByteView bytes = text_.Peek(2);
    const auto unit = [&](size_t at) -> char32_t {
      return big_endian_ ? LoadBig<uint16_t>(&bytes[at]) : Load<uint16_t>(&bytes[at]);
    };
    if (unit(0) >> 10 == 0x36) bytes = text_.Peek(4);
    const bool pair = bytes.size() >= 4 && unit(0) >> 10 == 0x36 && unit(2) >> 10 == 0x37;
    AppendUtf8(converted_,
               pair ? 0x10000 + ((unit(0) & 0x3ff) << 10) + (unit(2) & 0x3ff) : unit(0));
    text_.Skip(pair ? 4 : 2);
  }

  Input text_;
  bool big_endian_;
  std::string converted_;
};

Input AsUtf8(Input input) {
  const ByteView start = input.Peek(2);
  if (start.size() < 2) return input;
  const auto first = LoadBig<uint16_t>(start.data());
  const bool big_endian = first == 0xfeff || (start[0] == 0 && start[1] != 0);
  const bool little_endian = first == 0xfffe || (start[0] != 0 && start[1] == 0);
  if (!big_endian && !little_endian) return input;
  std::string name = input.name();
  return {std::move(name), std::make_unique<Utf16Source>(std::move(input), big_endian)};
}

size_t FindLineEnd(std::string_view text, size_t from) {
  const auto end =
      std::find_if(text.begin() + from, text.end(), [](char c) { return c == '\n' || c == '\r'; });
  return end - text.begin();
}

}  // namespace

LineReader::LineReader(Input input) : input_(AsUtf8(std::move(input))) {}

Result<std::optional<std::string_view>> LineReader::Next() {
  for (std::string_view text; in_long_line_ && !(text = AsText(input_.Peek(1))).empty();) {
    const size_t end = FindLineEnd(text, 0);
    input_.Skip(end);
    in_long_line_ = end == text.size();
    // Its end is then read as a blank line, which is not another.
    if (!in_long_line_) --line_number_;
  }
  for (std::string_view text; !(text = AsText(input_.Peek(1))).empty();) {
    if (std::exchange(after_carriage_return_, false) && text.front() == '\n') {
      input_.Skip(1);
      continue;
    }
    ++line_number_;
    size_t end = FindLineEnd(text, 0);
    while (end == text.size() && end <= kMaxLineBytes) {
      text = AsText(input_.Peek(end + 1));
      if (text.size() == end) break;
      end = FindLineEnd(text, end);
    }
    if (end > kMaxLineBytes) {
      in_long_line_ = true;
      return Fail("{}: longer than the limit of {} MiB", place(), kMaxLineBytes / kMiB);
    }
    unterminated_ = end == text.size();
    after_carriage_return_ = !unterminated_ && text[end] == '\r';
    input_.Skip(unterminated_ ? end : end + 1);

    std::string_view line = text.substr(0, end);
    // Files that were joined together have a mark at each seam.
    if (line.starts_with(kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
    if (line = Trim(line); !line.empty()) return line;
  }
  if (!input_.status()) return Forward(input_.status());
  return std::nullopt;
}

Status LineReader::ForEachUncommented(FunctionRef<Status(std::string_view)> visit) {
  while (true) {
    const Result<std::optional<std::string_view>> line = Next();
    if (!line) return Forward(line);
    if (!*line)
      return input_.damage().empty() ? Status() : Fail("{}: {}", input_.name(), input_.damage());
    const std::string_view text = Trim((*line)->substr(0, (*line)->find('#')));
    if (Status visited = text.empty() ? Status() : visit(text); !visited)
      return Forward(visited, place());
  }
}

std::string LineReader::place() const {
  return fmt::format("{}: line {}", input_.name(), line_number_);
}

}  // namespace wiretape
