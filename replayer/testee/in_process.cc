// The testee protocol's other side: turns requests into calls on an Implementation.

#include <map>

#include "core/codec/codec.h"
#include "core/record/record.h"
#include "core/value/json.h"
#include "replayer/testee/scope.h"
#include "replayer/testee/testee.h"

namespace wiretape {
namespace {

class InProcess : public Testee {
 public:
  InProcess(std::unique_ptr<Implementation> implementation, Scope scope)
      : implementation_(std::move(implementation)), scope_(std::move(scope)) {}

  const Scope& scope() const override { return scope_; }

  Answers Ask(std::span<const Value> requests) override {
    Answers answers;
    for (const Value& request : requests) {
      Result<Value> reply = Answer(request);
      answers.replies.push_back(reply ? std::move(*reply)
                                      : Value::Object({{"error", reply.error().message}}));
    }
    return answers;
  }

 private:
  static Result<Value> HexReply(const Result<Buffer>& bytes) {
    if (!bytes) return Forward(bytes);
    return Value::Object({{"hex", Value::Hex(*bytes)}});
  }

  static Result<Value> ValueReply(const Result<Value>& value) {
    if (!value) return value;
    return Value::Object({{"value", *value}});
  }

  Result<Value> Answer(const Value& request) {
    const std::string& op = request["op"].text();
    Dialect dialect{.protocol = request["protocol"].text(),
                    .version = static_cast<int>(request["version"].integer()),
                    .from_client = request["from"].text() == kClientRole};
    if (const Value& phase = request["phase"]; !phase.is_null()) {
      if (const Result<Phase> named = PhaseNamed(phase.text()); !named)
        return Forward(named, "phase");
      dialect.phase = phase.text();
    }
    const Result<Buffer> bytes = FromHex(request["hex"].text());
    if (!bytes) return Forward(bytes, "hex");
    if (op == Name(Operation::kRoundTrip))
      return HexReply(implementation_->RoundTrip(dialect, *bytes));
    if (op == Name(Operation::kDecode)) return implementation_->Decode(dialect, *bytes);
    if (op == Name(Operation::kEncode)) return HexReply(implementation_->Encode(dialect, request));
    if (op == Name(Operation::kDescribe))
      return ValueReply(implementation_->Describe(dialect, *bytes));

    std::unique_ptr<NodeUnderTest>& node = nodes_[request["node"].text()];
    if (op == "reset") node = implementation_->MakeNode(dialect, request["node"].text());
    if (node == nullptr) {
      return Fail("there is no state for node {}, or no operation {}", Brief(request["node"]),
                  Brief(request["op"]));
    }
    Result<Value> reply = AnswerForNode(*node, request, *bytes);
    if (reply && op != "state" && request["entities"].is_array())
      reply->Add("state", ReportNamed(*node, request["entities"]));
    return reply;
  }

  static Value ReportNamed(NodeUnderTest& node, const Value& entities) {
    std::vector<std::string> ids;
    for (const Value& id : entities.items()) ids.push_back(id.text());
    return node.ReportEntities(ids);
  }

  static Result<Value> AnswerForNode(NodeUnderTest& node, const Value& request, ByteView bytes) {
    const std::string& op = request["op"].text();
    const std::string& peer = request["peer"].text();
    if (op == "state") return Value::Object({{"state", node.Report()}});
    if (op == "receive") {
      const int64_t time_ns = IntegerFromValue<int64_t>(request["time_ns"]).value_or(0);
      const Result<bool> dropped = node.Receive(peer, bytes, time_ns);
      if (!dropped) return Forward(dropped);
      return Value::Object({{"dropped", *dropped}});
    }
    if (op == "send") {
      if (Status sent = node.Send(peer, bytes); !sent) return Forward(sent);
    } else if (op == "disconnect") {
      node.Disconnect(peer);
    } else if (op != "reset") {
      return Fail("there is no operation {}", Brief(request["op"]));
    }
    return Value::Object();
  }

  std::unique_ptr<Implementation> implementation_;
  Scope scope_;
  std::map<std::string, std::unique_ptr<NodeUnderTest>> nodes_;
};

}  // namespace

Result<std::unique_ptr<Testee>> InProcessTestee(const ProtocolList& protocols,
                                                std::unique_ptr<Implementation> implementation) {
  // Going through a greeting gives the scope the same checks as that of a process.
  Result<Scope> scope = ScopeOf(protocols, GreetingOf(implementation->scope()));
  if (!scope) return Forward(scope, "the testee");
  return std::make_unique<InProcess>(std::move(implementation), std::move(*scope));
}

}  // namespace wiretape
