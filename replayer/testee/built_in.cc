// wiretape's own codecs and reference states, behind the interface of an implementation under test.

#include "core/base/version.h"
#include "core/codec/entity_id.h"
#include "core/protocol/protocol_list.h"
#include "replayer/state_model.h"
#include "replayer/testee/testee.h"

namespace wiretape {
namespace {

// Decodes the bytes, or refuses them with the cause.
Result<Message> Accept(const Codec& codec, Context context, ByteView bytes, Arena& arena) {
  const Message message = codec.Decode(context, bytes, arena);
  if (message.decoded()) return message;
  return Fail("{}", codec.Inspect(context, bytes).problem.ToString());
}

class ReferenceNode : public NodeUnderTest {
 public:
  ReferenceNode(const Codec& codec, int version, Endpoint self,
                std::unique_ptr<AuthorityState> state)
      : codec_(codec), version_(version), self_(std::move(self)), state_(std::move(state)) {}

  Result<bool> Receive(const std::string& peer, ByteView bytes, int64_t time_ns) override {
    Arena arena;
    const Endpoint sender = Endpoint::Labelled(peer);
    const Context context{version_, sender.role == kClientRole};
    const Result<Message> message = Accept(codec_, context, bytes, arena);
    if (!message) return Forward(message);
    Decisions decisions;
    state_->Receive({sender, *message, context, time_ns}, decisions);
    return DroppedAll(decisions);
  }

  Status Send(const std::string& peer, ByteView bytes) override {
    Arena arena;
    const Context context{version_, self_.role == kClientRole};
    const Result<Message> message = Accept(codec_, context, bytes, arena);
    if (!message) return Forward(message);
    state_->Send({Endpoint::Labelled(peer), *message, context});
    return {};
  }

  void Disconnect(const std::string& peer) override {
    Decisions decisions;
    state_->Disconnect(Endpoint::Labelled(peer), decisions);
  }

  Value Report() override { return state_->Report(); }

  Value ReportEntities(const std::vector<std::string>& ids) override {
    Value report = Value::Object();
    Value& entities = report.Add("entities", Value::Array());
    for (const std::string& id : ids) {
      Value entity = state_->ReportEntity(EntityIdNamed(id));
      if (!entity.is_null()) entities.Push(std::move(entity));
    }
    return report;
  }

 private:
  const Codec& codec_;
  int version_;
  Endpoint self_;
  std::unique_ptr<AuthorityState> state_;
};

class BuiltIn : public Implementation {
 public:
  explicit BuiltIn(const ProtocolList& protocols) : protocols_(protocols) {}

 private:
  Result<const Codec*> CodecOf(const Dialect& dialect) const {
    const Result<const Protocol*> protocol = protocols_.Named(dialect.protocol);
    if (!protocol) return Forward(protocol);
    return &(*protocol)->codec;
  }

  static Context ContextOf(const Dialect& dialect) {
    return {dialect.version, dialect.from_client, PhaseNamed(dialect.phase).value_or(Phase::kPlay)};
  }

  Scope scope() const override {
    Scope scope{.name = fmt::format("wiretape {}", kVersion), .reports_named_entities = true};
    for (const Protocol& protocol : protocols_) {
      const Codec::Traits& traits = protocol.codec.traits();
      if (protocols_.OnlyLoaded() != nullptr && !traits.is_loaded) continue;
      Capability& capability = scope.capabilities.emplace_back(
          Capability{std::string(traits.name),
                     traits.versions,
                     {Operation::kRoundTrip, Operation::kDecode, Operation::kEncode}});
      for (const std::string_view role : traits.roles) {
        if (HasTestableState(protocol, role)) capability.roles.emplace_back(role);
      }
    }
    return scope;
  }

  Result<Buffer> RoundTrip(const Dialect& dialect, ByteView bytes) override {
    const Result<const Codec*> codec = CodecOf(dialect);
    if (!codec) return Forward(codec);
    Arena arena;
    const Result<Message> message = Accept(**codec, ContextOf(dialect), bytes, arena);
    if (!message) return Forward(message);
    ByteWriter out;
    (*codec)->Encode(ContextOf(dialect), *message, out);
    return ToBuffer(out.bytes());
  }

  Result<Value> Decode(const Dialect& dialect, ByteView bytes) override {
    const Result<const Codec*> codec = CodecOf(dialect);
    if (!codec) return Forward(codec);
    Arena arena;
    const Result<Message> message = Accept(**codec, ContextOf(dialect), bytes, arena);
    if (!message) return Forward(message);
    return Value::Object({{"message", message->name()},
                          {"fields", (*codec)->Inspect(ContextOf(dialect), bytes).fields}});
  }

  Result<Value> Describe(const Dialect& dialect, ByteView bytes) override {
    return Decode(dialect, bytes);
  }

  Result<Buffer> Encode(const Dialect& dialect, const Value& content) override {
    const Result<const Codec*> codec = CodecOf(dialect);
    if (!codec) return Forward(codec);
    return (*codec)->EncodeFields(ContextOf(dialect), content);
  }

  std::unique_ptr<NodeUnderTest> MakeNode(const Dialect& dialect,
                                          const std::string& node) override {
    const Endpoint self = Endpoint::Labelled(node);
    const Protocol* protocol = protocols_.Find(dialect.protocol);
    if (protocol == nullptr || !HasTestableState(*protocol, self.role)) return nullptr;
    return std::make_unique<ReferenceNode>(protocol->codec, dialect.version, self,
                                           MakeReferenceState(*protocol, self));
  }

  const ProtocolList& protocols_;
};

}  // namespace

std::unique_ptr<Implementation> BuiltInImplementation(const ProtocolList& protocols) {
  return std::make_unique<BuiltIn>(protocols);
}

}  // namespace wiretape
