#include "replayer/testee/scope.h"

#include <fmt/format.h>

#include <array>

#include "core/base/text.h"
#include "core/protocol/protocol_list.h"
#include "core/value/json.h"
#include "replayer/state_model.h"

namespace wiretape {
namespace {

// In the order of Operation.
constexpr std::array<std::string_view, 4> kOperationNames = {"decode", "round_trip", "encode",
                                                             "describe"};

bool HasLayout(const Codec& codec, int version, std::string_view message) {
  return std::ranges::any_of(codec.ContextsOf(version), [&](Context context) {
    const MessageType* type = codec.CatalogFor(context)->Find(message);
    return type != nullptr && type->layout != nullptr;
  });
}

// A testee that follows a trace may speak the protocol which that carries.
Result<const Protocol*> NamedOrCarried(const ProtocolList& protocols, std::string_view name) {
  for (const Protocol* protocol : protocols.WithCarried()) {
    if (protocol->name() == name) return protocol;
  }
  return protocols.Named(name);
}

// Reads one entry of a greeting's "protocols", and adds to the scope what can be tested of it.
Status AddCapability(const ProtocolList& protocols, const Value& entry, Scope& scope) {
  const Result<const Protocol*> named = NamedOrCarried(protocols, entry["protocol"].text());
  if (!named) return Forward(named);
  const Codec& codec = (*named)->codec;
  for (const std::string_view key : {"versions", "operations", "messages", "roles"}) {
    if (!entry[key].is_null() && !entry[key].is_array())
      return Forward(Status(Expected("a list", entry[key])), key);
  }
  Capability capability{std::string(codec.name())};
  for (const Value& version : entry["versions"].items()) {
    capability.versions.push_back(IntegerFromValue<int>(version).value_or(0));
    if (!codec.Knows(capability.versions.back()))
      return Fail("{} has no version {} to test", codec.name(), Brief(version));
  }
  for (const Value& operation : entry["operations"].items()) {
    const auto found = std::ranges::find(kOperationNames, std::string_view(operation.text()));
    if (found == kOperationNames.end())
      return Fail("operation {} is not one of: {}", Brief(operation), Join(kOperationNames));
    capability.operations.push_back(static_cast<Operation>(found - kOperationNames.begin()));
  }
  for (const Value& message : entry["messages"].items()) {
    const auto has_layout = [&](int version) { return HasLayout(codec, version, message.text()); };
    if (message.text() == kEveryMessage || std::ranges::any_of(capability.versions, has_layout)) {
      capability.messages.push_back(message.text());
    } else {
      scope.left_out.push_back(fmt::format("{} has no message {} to test in those versions",
                                           codec.name(), Brief(message)));
    }
  }
  for (const Value& role : entry["roles"].items()) {
    if (!HasTestableState(**named, role.text()))
      return Fail("{} has no role {} with a state", codec.name(), Brief(role));
    capability.roles.push_back(role.text());
  }
  // An empty list claims no message, whereas leaving the key out claims every message that is not
  // peripheral.
  const bool claims_an_operation = !capability.operations.empty() &&
                                   (entry["messages"].is_null() || entry["messages"].size() > 0);
  if (capability.versions.empty() || (!claims_an_operation && capability.roles.empty()))
    return Fail("{} needs a version, and an operation on a message or a role", codec.name());
  if (entry["messages"].is_array() && capability.messages.empty()) capability.operations.clear();
  if (!capability.operations.empty() || !capability.roles.empty())
    scope.capabilities.push_back(std::move(capability));
  return {};
}

std::string_view OperationInWords(Operation operation) {
  if (operation == Operation::kRoundTrip) return "round trip";
  if (operation != Operation::kDescribe) return Name(operation);
  return "describe (weaker than decode: the values were found, under any names)";
}

std::string MessagesInWords(const ProtocolList& protocols, const Capability& capability) {
  if (Has(capability.messages, kEveryMessage)) return "all messages";
  if (!capability.messages.empty()) return Join(capability.messages);
  const Codec* codec = protocols.FindCodec(capability.protocol);
  if (codec == nullptr) return "all messages";
  const auto types = codec->CatalogFor({codec->traits().reference_version})->types();
  return std::ranges::any_of(types, &MessageType::is_peripheral) ? "the entity packets"
                                                                 : "all messages";
}

}  // namespace

std::string_view Name(Operation operation) {
  return kOperationNames[static_cast<size_t>(operation)];
}

Value GreetingOf(const Scope& scope) {
  Value protocols = Value::Array();
  for (const Capability& capability : scope.capabilities) {
    Value& entry = protocols.Push(Value::Object({{"protocol", capability.protocol},
                                                 {"versions", Value::ArrayOf(capability.versions)},
                                                 {"roles", Value::ArrayOf(capability.roles)}}));
    Value& operations = entry.Add("operations", Value::Array());
    for (const Operation operation : capability.operations) operations.Push(Name(operation));
    if (!capability.messages.empty()) entry.Add("messages", Value::ArrayOf(capability.messages));
  }
  Value greeting = Value::Object(
      {{"wiretape", kTesteeProtocol}, {"name", scope.name}, {"protocols", protocols}});
  if (scope.reports_named_entities) greeting.Add("named_entities", true);
  return greeting;
}

Result<Scope> ScopeOf(const ProtocolList& protocols, const Value& greeting) {
  if (greeting["wiretape"] != Value(kTesteeProtocol)) {
    return Fail("its first line must be a greeting with \"wiretape\": {}, and is {}",
                kTesteeProtocol, Brief(greeting));
  }
  Scope scope{.name = Printable(greeting["name"].text()),
              .reports_named_entities = greeting["named_entities"].flag()};
  for (const Value& entry : greeting["protocols"].items()) {
    if (Status added = AddCapability(protocols, entry, scope); !added)
      return Forward(added, "its greeting");
  }
  if (scope.capabilities.empty() && !scope.left_out.empty())
    return Fail("its greeting: {}, and it claims nothing else", scope.left_out.front());
  if (scope.name.empty() || scope.capabilities.empty())
    return Fail(R"(its greeting needs a "name", and at least one of "protocols")");
  return scope;
}

std::vector<std::string> ScopeInWords(const ProtocolList& protocols, const Scope& scope) {
  std::vector<std::string> lines;
  for (const Capability& capability : scope.capabilities) {
    std::vector<std::string> parts;
    std::vector<std::string_view> operations;
    operations.reserve(capability.operations.size());
    for (const Operation operation : capability.operations)
      operations.push_back(OperationInWords(operation));
    if (!operations.empty()) {
      parts.push_back(fmt::format("{}{} of {}", Join(operations),
                                  operations.size() == 1 ? " only," : "",
                                  MessagesInWords(protocols, capability)));
    }
    if (!capability.roles.empty()) parts.push_back("the state of: " + Join(capability.roles));
    lines.push_back(fmt::format("{} {}: {}", capability.protocol,
                                fmt::join(capability.versions, ", "), Join(parts, "; ")));
  }
  for (const std::string& sentence : scope.left_out) lines.push_back("left out: " + sentence);
  return lines;
}

}  // namespace wiretape
