#include "recorder/live/test_folder.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/testing/toy_protocol.h"
#include "recorder/input/test_traffic.h"

namespace wiretape {

TestFolder::TestFolder() {
  std::string path = testing::TempDir() + "folderXXXXXX";
  EXPECT_NE(mkdtemp(path.data()), nullptr);
  path_ = path;
}

TestFolder::~TestFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> TestFolder::Names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Recorded TestFolder::Read() const {
  std::vector<Buffer> files;
  for (const std::string& name : Names()) files.push_back(FileBytes(PathOf(name)));
  return ReadTraffic(toy::Protocols(), files);
}

}  // namespace wiretape
