// The first mistake found in a schema.
#pragma once

#include <optional>
#include <string>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/schema/syntax.h"

namespace wiretape::schema {

// Later mistakes are usually consequences of the first, so only that one is kept. Code that has
// reported one carries on with a harmless stand-in, and its caller checks once.
class FirstMistake {
 public:
  // `word` is the word at fault, within the text of its file.
  template <typename... Args>
  void Report(Word word, fmt::format_string<Args...> format, Args&&... args) {
    if (found()) return;
    word_ = word;
    cause_ = fmt::format(format, std::forward<Args>(args)...);
  }

  bool found() const { return cause_.has_value(); }
  Word word() const { return word_; }
  const std::string& cause() const { return *cause_; }

 private:
  Word word_;
  std::optional<std::string> cause_;
};

}  // namespace wiretape::schema
