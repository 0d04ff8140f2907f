#include "conformance/suite/case_builder.h"

#include <map>

#include "core/base/embedded_file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/protocol/protocol_list.h"
#include "core/value/json.h"
#include "replayer/state_model.h"
#include "replayer/testee/scope.h"

namespace wiretape {

std::span<const EmbeddedFile> EmbeddedVectors();

namespace {

Buffer AsAWriterSendsIt(const Codec& codec, Context context, const Inspection& message,
                        ByteView tail) {
  const Value content = Value::Object({{"message", message.type->name},
                                       {"header", message.header},
                                       {"fields", message.fields},
                                       {"tail", Value::Hex(tail)}});
  return codec.EncodeFields(context, content).value();
}

}  // namespace

Value JsonLiteral(std::string json) {
  std::ranges::replace(json, '\'', '"');
  return ParseJson(json).value();
}

const std::vector<Value>& VectorsOf(std::string_view protocol) {
  static std::map<std::string, std::vector<Value>> parsed;
  const auto [entry, added] = parsed.try_emplace(std::string(protocol));
  for (const EmbeddedFile& file : EmbeddedVectors()) {
    const std::vector<std::string_view> path = Split(file.path, '/');
    if (!added || path[path.size() - 3] != protocol) continue;
    for (const std::string_view line : Split(Trim(file.text), '\n')) {
      Value vector = ParseJson(line).value();
      if (vector["message"].is_string()) entry->second.push_back(std::move(vector));
    }
  }
  return entry->second;
}

uint64_t DigestOfVectors() {
  uint64_t digest = 0;
  for (const EmbeddedFile& file : EmbeddedVectors()) digest = Hash(AsBytes(file.text), digest);
  return digest;
}

CaseBuilder::CaseBuilder(const Protocol& protocol, const Capability& capability, int version,
                         uint64_t seed, std::vector<Case>& cases)
    : protocol_(protocol),
      capability_(capability),
      codec_(protocol.codec),
      version_(version),
      seed_(seed),

      cases_(cases) {}

bool CaseBuilder::HasEveryMessageInScope() const {
  return Has(capability_.messages, kEveryMessage);
}

bool CaseBuilder::IsInScope(const MessageType& type) const {
  if (type.is_peripheral && capability_.messages.empty()) return false;
  return IsInScope(type.name);
}

bool CaseBuilder::IsInScope(std::string_view message) const {
  return !capability_.operations.empty() &&
         (capability_.messages.empty() || HasEveryMessageInScope() ||
          Has(capability_.messages, message));
}

std::string CaseBuilder::NameOf(std::string_view family, std::string_view name) const {
  return fmt::format("{}/{}/{}/{}", family, codec_.name(), version_, name);
}

Random CaseBuilder::RandomFor(std::string_view name) const {
  return Random(Hash(AsBytes(NameOf("", name)), seed_));
}

void CaseBuilder::AddBytesIn(Context context, std::string_view family, std::string_view name,
                             ByteView bytes, Level level, const Value& stated) {
  Arena arena;
  const Message message = codec_.Decode(context, bytes, arena);
  if (message.type == nullptr || !IsInScope(*message.type) || message.outcome == Outcome::kOpaque)
    return;
  if (message.on_trust) level = Level::kRecommended;
  const bool refused = message.outcome == Outcome::kMalformed;
  if (refused && message.decoded()) return;  // A batch's reader need not look at its parts.
  const Inspection inspection = codec_.Inspect(context, bytes);

  for (const Operation operation : capability_.operations) {
    if (operation == Operation::kEncode &&
        (refused || !message.tail.empty() || message.outcome != Outcome::kOk || inspection.header))
      continue;
    Case test{NameOf(refused && family != "compat" ? "refuse" : family,
                     fmt::format("{}/{}/{}", message.name(), name, Name(operation))),
              level, &codec_, context, operation};
    Case::Step& step = test.steps.emplace_back(Case::Step{Value::Object(
        {{"op", Name(operation)}, {"protocol", codec_.name()}, {"version", version_}})});
    if (!codec_.traits().default_sender.empty())
      step.request.Add("from", context.from_client ? kClientRole : codec_.traits().default_sender);
    if (message.type->is_peripheral) step.request.Add("phase", Name(context.phase));
    Value fields = inspection.fields;
    for (const std::string& key : inspection.fields.keys()) {
      if (stated.is_object() && stated.Find(key) == nullptr) fields.Erase(key);
    }
    test.level =
        std::max(level, SuitePartOf(protocol_).grade(inspection, context, operation, fields));

    if (operation == Operation::kEncode) {
      step.request.Add("message", message.name());
      step.request.Add("fields", inspection.fields);
    } else {
      step.request.Add("hex", Value::Hex(bytes));
    }
    step.expect.refusal = refused;
    if (!refused && operation == Operation::kDecode)
      step.expect.content = Value::Object({{"message", message.name()}, {"fields", fields}});
    if (!refused && operation != Operation::kDecode) step.expect.bytes.push_back(ToBuffer(bytes));
    // What no writer sends may come back as a writer would send it, and a tail may be dropped.
    if (!refused && operation == Operation::kRoundTrip &&
        (message.outcome != Outcome::kOk || !message.tail.empty())) {
      for (const ByteView tail : {message.tail, ByteView()})
        step.expect.bytes.push_back(AsAWriterSendsIt(codec_, context, inspection, tail));
    }
    cases_.push_back(std::move(test));
  }
}

void CaseBuilder::AddStateCase(std::string_view name, const std::string& node,
                               const std::vector<LinkEvent>& events, Level level,
                               const ComparedList* also_compared) {
  const Endpoint self = Endpoint::Labelled(node);
  if (!Has(capability_.roles, self.role) || !HasTestableState(protocol_, self.role)) return;
  const StateModel& model = *protocol_.states;
  Case test{NameOf("state", fmt::format("{}/{}", self.role, name)), level, &codec_, {version_}};
  test.steps.push_back({Value::Object(
      {{"op", "reset"}, {"node", node}, {"protocol", codec_.name()}, {"version", version_}})});
  const std::unique_ptr<AuthorityState> reference = model.make_state(self);
  for (const LinkEvent& event : events) {
    const Endpoint peer = Endpoint::Labelled(event.peer);
    const std::string_view op = event.content.is_null() ? "disconnect"
                                : event.received        ? "receive"
                                                        : "send";
    Case::Step& step = test.steps.emplace_back(
        Case::Step{Value::Object({{"op", op}, {"node", node}, {"peer", event.peer}})});
    Decisions decisions;
    if (event.content.is_null()) {
      reference->Disconnect(peer, decisions);
    } else {
      const Context context{version_, (event.received ? peer : self).role == kClientRole};
      const MessageType* type = codec_.CatalogFor(context)->Find(event.content["message"].text());
      if (event.content["hex"].is_null() && (type == nullptr || type->layout == nullptr))
        return;  // This version lacks it.
      const Buffer bytes =
          (event.content["hex"].is_null() ? codec_.EncodeFields(context, event.content)
                                          : FromHex(event.content["hex"].text()))
              .value();
      Arena arena;
      const Message message = codec_.Decode(context, bytes, arena);
      event.received ? reference->Receive({peer, message, context}, decisions)
                     : reference->Send({peer, message, context});
      step.request.Add("hex", Value::Hex(bytes));
      step.request.Add("time_ns", "0");
      const bool names_entity = std::ranges::any_of(
          decisions, [](const Decision& decision) { return decision.entity.has_value(); });
      if (model.compares_drops && names_entity && message.parts.empty())
        step.expect.dropped = DroppedAll(decisions);
    }
    test.steps.push_back({Value::Object({{"op", "state"}, {"node", node}}),
                          {.state = reference->Report(),
                           .entity_keys = model.entity_keys,
                           .also_compared = also_compared}});
  }
  cases_.push_back(std::move(test));
}

}  // namespace wiretape
