// The C++ interface of an implementation under test. docs/testees.md says what each part must do.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/wire/value.h"

namespace wiretape {

enum class Operation : uint8_t { kDecode, kRoundTrip, kEncode, kDescribe };

// What an implementation claims to do in one protocol.
struct Capability {
  std::string protocol;
  std::vector<int> versions;
  std::vector<Operation> operations;

  // For the operations. {"*"} means every message that has a layout. Empty means the same in Nebula
  // and Beta, and the entity packets in Java and Bedrock.
  std::vector<std::string> messages;

  std::vector<std::string> roles;  // Those whose state it keeps.
};

struct Scope {
  std::string name;
  std::vector<Capability> capabilities;

  // Set by wiretape: a sentence for each claimed message that it does not know, and so leaves out.
  std::vector<std::string> left_out;

  // Whether its nodes override ReportEntities, which makes a long replay much faster.
  bool reports_named_entities = false;
};

// What a message is to be read as.
struct Dialect {
  std::string protocol;
  int version = 0;
  bool from_client = false;
  std::string phase = "play";  // In Java also "handshaking", "status", "login" or "configuration".
};

// The state of one node. A peer is "role:name".
class NodeUnderTest {
 public:
  virtual ~NodeUnderTest() = default;

  // Returns whether it dropped all of the message.
  virtual Result<bool> Receive(const std::string& peer, ByteView message, int64_t time_ns) = 0;
  virtual Status Send(const std::string& peer, ByteView message) = 0;
  virtual void Disconnect(const std::string& peer) = 0;
  virtual Value Report() = 0;

  // As Report, but it need list only those of its entities that have one of these ids.
  virtual Value ReportEntities(const std::vector<std::string>& /*ids*/) { return Report(); }
};

// Override what the scope claims. An error is a refusal.
class Implementation {
 public:
  virtual ~Implementation() = default;

  virtual Scope scope() const = 0;

  virtual Result<Buffer> RoundTrip(const Dialect& /*dialect*/, ByteView /*message*/) {
    return Fail("not implemented");
  }

  // Both use {"message": NAME, "fields": {...}}.
  virtual Result<Value> Decode(const Dialect& /*dialect*/, ByteView /*message*/) {
    return Fail("not implemented");
  }
  virtual Result<Buffer> Encode(const Dialect& /*dialect*/, const Value& /*content*/) {
    return Fail("not implemented");
  }

  // The decoded message in any form, under any names.
  virtual Result<Value> Describe(const Dialect& /*dialect*/, ByteView /*message*/) {
    return Fail("not implemented");
  }

  virtual std::unique_ptr<NodeUnderTest> MakeNode(const Dialect& /*dialect*/,
                                                  const std::string& /*node*/) {
    return nullptr;
  }
};

// The `library` of a wiretape_conformance_test defines this.
std::unique_ptr<Implementation> MakeImplementation();

}  // namespace wiretape
