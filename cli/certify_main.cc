// The program of a wiretape_conformance_test with a `library`.

#include <vector>

#include "cli/commands/certify.h"
#include "protocols/built_in.h"
#include "replayer/testee/implementation.h"

int main(int argc, char** argv) {
  std::vector<std::unique_ptr<wiretape::cli::Command>> commands;
  commands.push_back(wiretape::cli::CertifyLinkedCommand(wiretape::BuiltInProtocols(),
                                                         wiretape::MakeImplementation));
  return static_cast<int>(wiretape::cli::RunCommandLine(argc, argv, commands));
}
