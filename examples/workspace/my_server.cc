// A server that records its own traffic. Usage: my_server TRACE

#include <array>
#include <iostream>

#include "recorder/recording.h"

namespace {

wiretape::Status Serve(const char* path) {
  const auto recording = wiretape::Recording::Start(
      {.path = path, .protocol = "nebula", .version = 25, .node = "worker:1"});
  if (!recording) return wiretape::Forward(recording);
  const auto gateway = (*recording)->Connect({.node = "gateway:g0", .under_way = true});
  if (!gateway) return wiretape::Forward(gateway);

  // EntityForget, for entity 1000 at epoch 2.
  const std::array<uint8_t, 13> message = {36, 0xe8, 3, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0};
  (*gateway)->Sent(message);
  return (*recording)->Stop();
}

}  // namespace

int main(int argc, char** argv) {
  const wiretape::Status served = argc == 2 ? Serve(argv[1]) : wiretape::Fail("name a trace");
  if (!served) std::cerr << served.error().message << "\n";
  return served ? 0 : 1;
}
