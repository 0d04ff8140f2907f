#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "cli/commands/commands.h"
#include "protocols/built_in.h"

namespace {

// `bazel run` starts a program in its runfiles, and says where the user stands.
void ReturnToUsersDirectory() {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code ignored;
  if (directory != nullptr &&
      std::filesystem::current_path(ignored).string().contains("wiretape.runfiles")) {
    std::filesystem::current_path(directory, ignored);
  }
}

// A proxy has two descriptors for each client, and a recording may have thousands of files.
void AllowManyDescriptors() {
  constexpr rlim_t kEnough = 65'536;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kEnough));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace wiretape::cli;
  ReturnToUsersDirectory();
  AllowManyDescriptors();
  // A closed pipe or a file size limit is then a failed write, which each command reports.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  wiretape::ProtocolList protocols = wiretape::BuiltInProtocols();
  return static_cast<int>(RunCommandLine(argc, argv, AllCommands(protocols)));
}
