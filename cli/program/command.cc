#include "cli/program/command.h"

#include <algorithm>

#include "core/base/text.h"

namespace wiretape::cli {

Flag& Flags::Parsed(std::string names, std::string value_name, std::string help,
                    std::function<Status(const std::string&)> set) {
  return flags_.emplace_back(
      Flag{std::move(names), std::move(value_name), std::move(help), std::move(set)});
}

Flag& Flags::Switch(std::string names, std::string help, bool& on) {
  return Parsed(std::move(names), "", std::move(help), [&on](const std::string& /*none*/) {
    on = true;
    return Status();
  });
}

Flag& Flags::Text(std::string names, std::string value_name, std::string help, std::string& text) {
  return Parsed(std::move(names), std::move(value_name), std::move(help),
                [&text](const std::string& given) -> Status {
                  if (given.empty()) return Fail("the value is empty");
                  text = given;
                  return {};
                });
}

Flag& Flags::Texts(std::string names, std::string value_name, std::string help,
                   std::vector<std::string>& texts) {
  Flag& flag = Parsed(std::move(names), std::move(value_name), std::move(help),
                      [&texts](const std::string& given) {
                        texts.push_back(given);
                        return Status();
                      });
  flag.repeatable = true;
  return flag;
}

std::string ShellWord(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-_./:,=+@").contains(c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  if (Printable(text) == text) return "'" + Join(Split(text, '\''), "'\\''") + "'";

  // Every shell's printf can spell what must not be printed, but a substitution drops final
  // newlines.
  std::string final_newlines;
  for (; text.ends_with('\n'); text.remove_suffix(1)) final_newlines += R"($'\n')";
  std::string format;
  for (const char c : text)
    format += is_plain(c) && c != '-' ? std::string(1, c)
                                      : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
  return fmt::format(R"word("$(printf '{}')"{})word", format, final_newlines);
}

std::string ShellPath(std::string_view path) {
  const bool looks_like_a_flag = (path.starts_with('-') && path != "-") || path == "++";
  return ShellWord(fmt::format("{}{}", looks_like_a_flag ? "./" : "", path));
}

}  // namespace wiretape::cli
