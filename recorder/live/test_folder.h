// A folder for the files of one test.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "recorder/flows/test_capture.h"

namespace wiretape {

// It is made empty under TEST_TMPDIR, and removed with all that it holds.
class TestFolder {
 public:
  TestFolder();
  TestFolder(const TestFolder&) = delete;
  ~TestFolder();

  std::string PathOf(const std::string& name) const { return path_ / name; }

  // The names of its files, sorted.
  std::vector<std::string> Names() const;

  // Reads all of its files as one input, as `wiretape dump FOLDER/*` would.
  Recorded Read() const;

 private:
  std::filesystem::path path_;
};

}  // namespace wiretape
