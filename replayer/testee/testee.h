// An implementation under test, as the runner sees it: requests in, replies out.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/protocol/protocol_list.h"
#include "replayer/testee/implementation.h"

namespace wiretape {

// Requests and replies are the objects of docs/testees.md, without their "id". It is the same
// whether the implementation runs in this process or in its own.
class Testee {
 public:
  // What came of a batch of requests. A reply that refuses its request is no trouble.
  struct Answers {
    std::vector<Value> replies;  // To the first requests, in their order.
    std::string trouble;         // Why there are no more. Safe to print.
    bool hung = false;           // The trouble is that the time ran out.
  };

  virtual ~Testee() = default;

  // What it claims to do. That has been checked, and never changes.
  virtual const Scope& scope() const = 0;

  // Sends all the requests, and waits for their replies. After trouble, the testee has lost its
  // state, and the next call starts it again.
  virtual Answers Ask(std::span<const Value> requests) = 0;

  // Ends it. Returns what it did wrong after its last reply, or empty.
  virtual std::string Finish() { return ""; }
};

// Fails if the implementation's scope cannot be tested.
Result<std::unique_ptr<Testee>> InProcessTestee(const ProtocolList& protocols,
                                                std::unique_ptr<Implementation> implementation);

// Runs the command through `sh -c`, and waits for its greeting. `patience` is for each reply. Fails
// if the greeting is missing or wrong. `protocols` must outlive it, and only one may run at a time:
// see ChildProcess.
Result<std::unique_ptr<Testee>> StartTestee(const ProtocolList& protocols, std::string command,
                                            std::chrono::milliseconds patience);

// wiretape's own codecs and reference states. `protocols` must outlive it.
std::unique_ptr<Implementation> BuiltInImplementation(const ProtocolList& protocols);

}  // namespace wiretape
