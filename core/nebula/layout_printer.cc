#include "core/nebula/layout_printer.h"

#include "core/base/text.h"

namespace wiretape::nebula {

void LayoutPrinter::Object(std::string_view name, Action describe) {
  // An item of a list has no name, and is indented already.
  if (name.empty()) {
    describe();
    return;
  }
  PrintLine(fmt::format("{}:", name));
  Indent(describe);
}

void LayoutPrinter::Lenient(size_t least, Action describe) {
  PrintLine(fmt::format("always written, and read with {} left:", Count(least, "byte")));
  Indent(describe);
}

void LayoutPrinter::Section(size_t least, FunctionRef<bool()> describe) {
  PrintLine(fmt::format("section, read with {} left:", Count(least, "byte")));
  Indent([&] { describe(); });
}

void LayoutPrinter::PrintConditional(std::string_view condition, Action describe) {
  PrintLine(fmt::format("if {}:", condition));
  Indent(describe);
}

void LayoutPrinter::PrintLine(std::string_view line) {
  text_.append(2 * depth_, ' ').append(line).append("\n");
}

void LayoutPrinter::PrintField(std::string_view name, std::string_view spelling) {
  PrintLine(name.empty() ? std::string(spelling) : fmt::format("{}: {}", name, spelling));
}

void LayoutPrinter::Indent(Action describe) {
  ++depth_;
  describe();
  --depth_;
}

}  // namespace wiretape::nebula
