// `wiretape certify`.
#pragma once

#include <functional>
#include <memory>

#include "cli/program/command.h"
#include "replayer/testee/implementation.h"

namespace wiretape::cli {

std::unique_ptr<Command> CertifyCommand(const ProtocolList& protocols);

// The same, for an implementation that is linked into the program and so needs no --testee.
using ImplementationFactory = std::function<std::unique_ptr<Implementation>()>;
std::unique_ptr<Command> CertifyLinkedCommand(const ProtocolList& protocols,
                                              ImplementationFactory linked);

}  // namespace wiretape::cli
