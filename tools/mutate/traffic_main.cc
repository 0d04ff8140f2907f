// Prints the tables of traffic mutations in docs/mutation.md. Usage: traffic SEEDS

#include "core/base/text.h"
#include "tools/mutate/traffic_table.h"

int main(int argc, char** argv) {
  using wiretape::mutate::TrafficTable;
  const uint64_t seeds = wiretape::ParseNumber<uint64_t>(argc == 2 ? argv[1] : "").value_or(0);
  if (seeds == 0) {
    fmt::print(stderr, "usage: traffic SEEDS\n");
    return 2;
  }
  fmt::print("{}\n", TrafficTable(wiretape::mutate::MutateMeshes(seeds)));
  fmt::print("{}", TrafficTable(wiretape::mutate::MutateSessions(seeds)));
}
