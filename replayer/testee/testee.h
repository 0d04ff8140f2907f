// An implementation under test, as the runner sees it: requests in, replies out.
#pragma once

#include <chrono>
#include <span>

#include "core/protocol/protocol_list.h"
#include "replayer/testee/implementation.h"

namespace wiretape {

class Testee {
 public:
  struct Answers {
    std::vector<Value> replies;  // To the first requests, in their order.
    std::string trouble;         // Why there are no more. Safe to print.
    bool hung = false;
  };

  virtual ~Testee() = default;

  virtual const Scope& scope() const = 0;

  // After trouble, the testee has lost its state, and the next call starts it again.
  virtual Answers Ask(std::span<const Value> requests) = 0;

  // Ends it. Returns what it did wrong after its last reply, or empty.
  virtual std::string Finish() { return ""; }
};

Result<std::unique_ptr<Testee>> InProcessTestee(const ProtocolList& protocols,
                                                std::unique_ptr<Implementation> implementation);

// Runs the command through `sh -c`, and waits for its greeting. `patience` is for each reply.
Result<std::unique_ptr<Testee>> StartTestee(const ProtocolList& protocols, std::string command,
                                            std::chrono::milliseconds patience);

// wiretape's own codecs and reference states.
std::unique_ptr<Implementation> BuiltInImplementation(const ProtocolList& protocols);

}  // namespace wiretape
