// Lines of a text file, however it was saved.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/io/input.h"

namespace wiretape {

constexpr size_t kMaxLineBytes = 48 * kMiB;

// Takes UTF-8 with or without a byte-order mark, UTF-16 with one, and LF, CRLF or CR line ends. It
// waits for no more than the line that is asked for, so it can follow a live pipe. UTF-16 that
// lacks the mark or is not valid is a failed read, which input().status() also reports.
class LineReader {
 public:
  // Waits for the first two bytes, which tell the encoding.
  explicit LineReader(Input input);

  // The next line that is not blank, trimmed, in UTF-8; nothing after the last. The view lasts
  // until the next call. After the error for a line that is too long, the next call goes on behind
  // that line. Any other error is final.
  Result<std::optional<std::string_view>> Next();

  // For a list with "#" comments: visits what each line holds besides. An error gets the place.
  Status ForEachUncommented(FunctionRef<Status(std::string_view)> visit);

  // "FILE: line N", for the line last returned.
  std::string place() const;

  // True if the input ended before the line last returned did.
  bool unterminated() const { return unterminated_; }
  const Input& input() const { return input_; }

 private:
  void SkipRestOfLongLine();

  // Consumes one line, which may be blank, and its line end. Some input must be buffered.
  Result<std::string_view> TakeLine();

  Input input_;
  uint64_t line_number_ = 0;
  bool after_carriage_return_ = false;
  bool unterminated_ = false;
  bool in_long_line_ = false;
};

}  // namespace wiretape
