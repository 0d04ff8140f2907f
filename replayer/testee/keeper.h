// The process that stands between wiretape and a shell command, to end all that the command starts.
#pragma once

#include <array>

namespace wiretape {

// How the command ended, as waitid says it. The keeper sends one over the lifeline.
struct CommandEnd {
  int code;
  int status;
};

// Call it in a process that has just been forked; it does only what is safe there. It runs
// `sh -c command` on the three streams, and waits until the other end of the `lifeline` socket is
// shut or closed, as it is however its owner dies. Then it kills the command and all its
// descendants. They cannot escape by leaving their process group, since each orphan becomes the
// keeper's child. It has no other children, so it never ends a process that the command did not
// start.
//
// All four descriptors must be above the standard ones.
[[noreturn]] void KeepCommand(const char* command, std::array<int, 3> streams, int lifeline);

}  // namespace wiretape
