// Results go to standard output; diagnostics and progress go to standard error.
#pragma once

#include <string_view>

#include "core/base/palette.h"
#include "core/value/value.h"

namespace wiretape::cli {

// Buffered. After a failed write they do nothing, and OutputStatus says why.
void Print(std::string_view text);
void PrintJson(const Value& value);

// It has colour if standard output is a terminal, unless NO_COLOR is set or TERM is "dumb".
Palette OutputPalette();

const Status& OutputStatus();
Status FlushOutput();

// Whether the reader of a pipe has gone, which is worth no message.
bool OutputWasClosed();

// One line on standard error, after "wiretape: ". The message must be safe to print.
void Warn(std::string_view message);

// One line that the next replaces, on a terminal only. An empty one clears it.
void ShowProgress(std::string_view line);

}  // namespace wiretape::cli
