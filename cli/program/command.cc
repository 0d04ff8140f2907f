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
  return "'" + Join(Split(Printable(text), '\''), "'\\''") + "'";
}

}  // namespace wiretape::cli
