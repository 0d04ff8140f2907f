// Prints the table of wrong spellings in docs/mutation.md. Fails if one is certified.

#include "protocols/built_in.h"
#include "tools/mutate/wrong_spellings.h"

namespace wiretape::mutate {
namespace {

constexpr uint64_t kSeed = 1;

// The worse fate of the writer and the reader.
Fate WorstFate(const Protocol& protocol, const WrongSpelling& spelling) {
  const Fate of_writer = Certify(protocol, spelling, Side::kWriter, kSeed);
  if (spelling.is_only_for_writers) return of_writer;
  return std::max(of_writer, Certify(protocol, spelling, Side::kReader, kSeed));
}

bool PrintTable() {
  constexpr auto kWords = std::to_array<std::string_view>({"", "refused", "CERTIFIED"});
  std::string heading = "| Mistake |";
  std::string rule = "| --- |";
  for (const Protocol& protocol : BuiltInProtocols()) {
    heading += fmt::format(" {} {} |", protocol.name(), protocol.codec.traits().reference_version);
    rule += " --- |";
  }
  fmt::print("{}\n{}\n", heading, rule);
  bool is_sound = true;
  for (const WrongSpelling& spelling : WrongSpellings()) {
    fmt::print("| {} |", spelling.name);
    for (const Protocol& protocol : BuiltInProtocols()) {
      const Fate fate = WorstFate(protocol, spelling);
      if (fate == Fate::kCertified) is_sound = false;
      fmt::print(" {} |", kWords[static_cast<size_t>(fate)]);
    }
    fmt::print("\n");
  }
  return is_sound;
}

}  // namespace
}  // namespace wiretape::mutate

int main() { return wiretape::mutate::PrintTable() ? 0 : 1; }
