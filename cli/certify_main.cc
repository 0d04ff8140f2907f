// The program of a wiretape_conformance_test with a `library`.

#include <vector>

#include "cli/commands/certify.h"
#include "cli/flags/schema_flag.h"
#include "protocols/built_in.h"
#include "replayer/testee/implementation.h"

int main(int argc, char** argv) {
  using namespace wiretape::cli;
  wiretape::ProtocolList protocols = wiretape::BuiltInProtocols();
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(
      WithSchemaFlag(protocols, CertifyLinkedCommand(protocols, wiretape::MakeImplementation)));
  return static_cast<int>(RunCommandLine(argc, argv, commands));
}
