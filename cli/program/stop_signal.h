// Turns SIGINT, SIGTERM and SIGHUP into something that threads can wait for.
#pragma once

#include <chrono>

#include "core/io/descriptor.h"

namespace wiretape::cli {

// At most one may exist. A second SIGINT or SIGTERM ends the program at once, in case the disk
// hangs. SIGHUP never does, since a terminal that closes may send it twice. Under nohup it stays
// ignored.
class StopSignal {
 public:
  StopSignal();
  ~StopSignal();

  void Raise() const;
  // Returns whether it has been raised.
  bool Wait(std::chrono::milliseconds longest) const;
  // Readable from the time it is raised.
  int descriptor() const { return event_.get(); }

 private:
  Descriptor event_;
  bool heeds_hang_up_ = false;
};

}  // namespace wiretape::cli
