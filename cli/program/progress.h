// How far a long job has got, on a terminal only.
#pragma once

#include <chrono>
#include <memory>

#include "core/record/record_source.h"

namespace wiretape::cli {

// Shows a line twice a second at most, and clears it at the end.
class ProgressLine {
 public:
  ~ProgressLine();

  // `done` is from 0 to 1.
  void Update(uint64_t count, std::string_view noun, std::optional<double> done);

 private:
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
};

// The source itself, if there is no terminal.
std::unique_ptr<RecordSource> WithProgress(std::unique_ptr<RecordSource> source);

}  // namespace wiretape::cli
