// Lines of a text file, however it was saved.
#pragma once

#include <optional>
#include <string>

#include "core/base/function_ref.h"
#include "core/io/input.h"

namespace wiretape {

constexpr size_t kMaxLineBytes = 48 * kMiB;

// Takes UTF-8 and UTF-16, with or without a byte-order mark, and LF, CRLF or CR line ends.
class LineReader {
 public:
  explicit LineReader(Input input);

  // The next line that is not blank, trimmed, in UTF-8. The view lasts until the next call.
  // After the error for a line that is too long, the next call goes on behind it.
  Result<std::optional<std::string_view>> Next();

  // For a list with "#" comments: visits what each line holds besides. An error gets the place.
  Status ForEachUncommented(FunctionRef<Status(std::string_view)> visit);

  // "FILE: line N", for the line last returned.
  std::string place() const;

  // True if the input ended before the line last returned did.
  bool unterminated() const { return unterminated_; }
  const Input& input() const { return input_; }

 private:
  Input input_;
  uint64_t line_number_ = 0;
  bool after_carriage_return_ = false;
  bool unterminated_ = false;
  bool in_long_line_ = false;
};

}  // namespace wiretape
