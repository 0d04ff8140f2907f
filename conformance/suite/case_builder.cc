#include "conformance/suite/case_builder.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "conformance/suite/distinctive_values.h"
#include "core/base/hash.h"
#include "core/protocol/protocol_list.h"
#include "core/value/json.h"
#include "replayer/state_model.h"
#include "replayer/testee/scope.h"

namespace wiretape {

namespace {

// Nothing if the fields cannot be written with that tail.
std::optional<Buffer> AsAWriterSendsIt(const Codec& codec, Context context,
                                       const Inspection& message, ByteView tail) {
  const Value content = Value::Object({{"message", message.type->name},
                                       {"header", message.header},
                                       {"fields", message.fields},
                                       {"tail", Value::Hex(tail)}});
  Result<Buffer> bytes = codec.EncodeFields(context, content);
  return bytes ? std::optional(std::move(*bytes)) : std::nullopt;
}

// Whether a writer of this version sends just these bytes. In a user's protocol, a message that is
// fine may lack a section which this version always sends.
bool IsAsWritten(const Codec& codec, Context context, const Inspection& message, ByteView bytes) {
  if (message.outcome != Outcome::kOk || !message.tail.empty()) return false;
  return !codec.traits().is_loaded ||
         AsAWriterSendsIt(codec, context, message, {}) == ToBuffer(bytes);
}

Value CodecRequest(const Codec& codec, Context context, Operation operation,
                   const Inspection& message, ByteView bytes) {
  Value request = Value::Object(
      {{"op", Name(operation)}, {"protocol", codec.name()}, {"version", context.version}});
  if (!codec.traits().default_sender.empty() || codec.traits().is_loaded)
    request.Add("from", context.from_client ? kClientRole : codec.ServerRole());
  if (message.type->is_peripheral) request.Add("phase", Name(context.phase));
  if (operation == Operation::kEncode) {
    request.Add("message", message.type->name);
    request.Add("fields", message.fields);
  } else {
    request.Add("hex", Value::Hex(bytes));
  }
  return request;
}

// `fields` are those of the message that are to be compared.
Expect CodecExpect(const Codec& codec, Context context, Operation operation,
                   const Inspection& message, ByteView bytes, const Value& fields) {
  if (message.outcome == Outcome::kMalformed) return {.refusal = true};
  if (operation == Operation::kDecode) {
    return {.content = Value::Object({{"message", message.type->name}, {"fields", fields}})};
  }
  Expect expect{.bytes = {ToBuffer(bytes)}};
  // What no writer sends may come back as a writer would send it, and a tail may be dropped.
  if (operation != Operation::kRoundTrip || IsAsWritten(codec, context, message, bytes))
    return expect;
  for (const ByteView tail : {message.tail, ByteView()}) {
    if (std::optional<Buffer> other = AsAWriterSendsIt(codec, context, message, tail))
      expect.bytes.push_back(std::move(*other));
  }
  return expect;
}

std::string_view OpOf(const LinkEvent& event) {
  if (event.content.is_null()) return "disconnect";
  return event.received ? "receive" : "send";
}

// Nothing if this version lacks the message.
std::optional<Buffer> BytesOf(const Codec& codec, Context context, const Value& content) {
  if (!content["hex"].is_null()) return FromHex(content["hex"].text()).value();
  const MessageType* type = codec.CatalogFor(context)->Find(content["message"].text());
  if (type == nullptr || type->layout == nullptr) return std::nullopt;
  return codec.EncodeFields(context, content).value();
}

void AllowAltered(const Codec& codec, Context context, ByteView altered, Expect& expect) {
  if (!expect.bytes.empty()) expect.bytes.push_back(ToBuffer(altered));
  if (expect.content.is_null()) return;
  expect.other_content = expect.content;
  Value& fields = *expect.other_content.Find("fields");
  const Value altered_fields = codec.Inspect(context, altered).fields;
  for (const std::string& key : expect.content["fields"].keys())
    fields.Set(key, altered_fields[key]);
}

constexpr Grade kOnTrust = Recommended(OwnResult::kUnknown, "its layout is taken on trust");
constexpr Grade kUnconfirmedType = Recommended(OwnResult::kUnknown, "its layout is unconfirmed");

Grade GradeOfLayout(const Message& message) {
  const Grade grade = message.type->is_unconfirmed ? kUnconfirmedType : kRequired;
  return message.on_trust ? Weaker(grade, kOnTrust) : grade;
}

}  // namespace

Value JsonLiteral(std::string json) {
  std::ranges::replace(json, '\'', '"');
  return ParseJson(json).value();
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
                             ByteView bytes, Grade grade, const Stated& stated) {
  Arena arena;
  const Message message = codec_.Decode(context, bytes, arena);
  if (message.type == nullptr || !IsInScope(*message.type) || message.outcome == Outcome::kOpaque)
    return;
  grade = Weaker(grade, GradeOfLayout(message));
  const bool refused = message.outcome == Outcome::kMalformed;
  if (refused && message.decoded()) return;  // A batch's reader need not look at its parts.
  if (refused && family != "compat") family = "refuse";
  const Inspection inspection = codec_.Inspect(context, bytes);
  const bool follows_from_fields =
      !inspection.header && IsAsWritten(codec_, context, inspection, bytes);

  for (const Operation operation : capability_.operations) {
    if (operation == Operation::kDescribe) continue;
    if (operation == Operation::kEncode && !follows_from_fields) continue;
    Value fields = stated.loosened.is_null() ? inspection.fields : stated.loosened;
    for (const std::string& key : inspection.fields.keys()) {
      if (stated.fields.is_object() && stated.fields.Find(key) == nullptr) fields.Erase(key);
    }
    const Grade graded = SuitePartOf(protocol_).grade(inspection, context, operation, fields);
    Case test{
        .name = NameOf(family, fmt::format("{}/{}/{}", message.name(), name, Name(operation))),
        .grade = Weaker(grade, graded),
        .codec = &codec_,
        .context = context,
        .operation = operation};
    test.steps.push_back(
        {.request = CodecRequest(codec_, context, operation, inspection, bytes),
         .expect = CodecExpect(codec_, context, operation, inspection, bytes, fields)});
    if (!stated.altered.empty())
      AllowAltered(codec_, context, stated.altered, test.steps[0].expect);
    cases_.push_back(std::move(test));
  }
}

void CaseBuilder::AddSpelling(Context context, std::string_view name, ByteView bytes) {
  const auto first_new = std::ssize(cases_);
  AddBytesIn(context, "generated", name, bytes, kRequired);
  const auto is_decoding = [](const Case& test) { return test.operation == Operation::kDecode; };
  cases_.erase(std::remove_if(cases_.begin() + first_new, cases_.end(), is_decoding), cases_.end());
  for (Case& test : std::span(cases_).subspan(first_new))
    test.steps[0].expect.only_well_formed = true;
}

void CaseBuilder::AddRefusal(Context context, const MessageType& type, std::string_view name,
                             ByteView bytes) {
  for (const Operation operation : {Operation::kRoundTrip, Operation::kDecode}) {
    if (!Claims(operation)) continue;
    Value request = CodecRequest(codec_, context, operation, {.type = &type}, bytes);
    cases_.push_back(
        {.name = NameOf("refuse", fmt::format("{}/{}/{}", type.name, name, Name(operation))),
         .grade = kRequired,
         .codec = &codec_,
         .context = context,
         .operation = operation,
         .steps = {{std::move(request), {.refusal = true}}}});
  }
}

void CaseBuilder::AddEncoding(std::string_view name, std::string_view message,
                              const Value& fields) {
  const Value content = Value::Object({{"message", message}, {"fields", fields}});
  const auto first_new = std::ssize(cases_);
  AddBytes("generated", name, /*from_client=*/false,
           codec_.EncodeFields({version_}, content).value(), kRequired);
  const auto is_other = [](const Case& test) { return test.operation != Operation::kEncode; };
  cases_.erase(std::remove_if(cases_.begin() + first_new, cases_.end(), is_other), cases_.end());
  for (Case& test : std::span(cases_).subspan(first_new))
    test.steps[0].request.Set("fields", fields);
}

bool CaseBuilder::Claims(Operation operation) const {
  return Has(capability_.operations, operation);
}

bool CaseBuilder::ClaimsRole(std::string_view role) const {
  return Has(capability_.roles, role) && HasTestableState(protocol_, role);
}

void CaseBuilder::AddDescriptions(Context context, const MessageType& type,
                                  std::span<const Buffer> models) {
  const std::string side = context.from_client ? "client-" : "";
  const std::string phase =
      context.phase != Phase::kPlay ? fmt::format("{}-", Name(context.phase)) : "";
  const std::string prefix = fmt::format("{}/{}{}", type.name, phase, side);
  const auto random_for = [&](std::string_view field) {
    return RandomFor(prefix + std::string(field));
  };
  for (DistinctiveVariant& variant :
       DistinctiveVariants(codec_, context, SuitePartOf(protocol_), models, random_for)) {
    Arena arena;
    const Message message = codec_.Decode(context, variant.bytes, arena);
    const Operation operation = Operation::kDescribe;
    Value request = CodecRequest(codec_, context, operation, {.type = &type}, variant.bytes);
    cases_.push_back(
        {.name = NameOf("generated", fmt::format("{}{}/{}", prefix, variant.name, Name(operation))),
         .grade = Weaker(variant.grade, GradeOfLayout(message)),
         .codec = &codec_,
         .context = context,
         .operation = operation,
         .steps = {{std::move(request), {.sought = std::move(variant.sought)}}}});
  }
}

void CaseBuilder::AddStateCase(std::string_view name, const std::string& node,
                               const std::vector<LinkEvent>& events, Grade grade,
                               const ComparedList* also_compared) {
  const Endpoint self = Endpoint::Labelled(node);
  if (!ClaimsRole(self.role)) return;
  const StateModel& model = *protocol_.states;
  Case test{.name = NameOf("state", fmt::format("{}/{}", self.role, name)),
            .grade = grade,
            .codec = &codec_,
            .context = {version_}};
  test.steps.push_back({Value::Object(
      {{"op", "reset"}, {"node", node}, {"protocol", codec_.name()}, {"version", version_}})});
  const std::unique_ptr<AuthorityState> reference = MakeReferenceState(protocol_, self);
  for (const LinkEvent& event : events) {
    const Endpoint peer = Endpoint::Labelled(event.peer);
    Case::Step step{.request =
                        Value::Object({{"op", OpOf(event)}, {"node", node}, {"peer", event.peer}})};
    Decisions decisions;
    if (event.content.is_null()) {
      reference->Disconnect(peer, decisions);
    } else {
      const Context context{version_, (event.received ? peer : self).role == kClientRole};
      std::optional<Buffer> bytes = BytesOf(codec_, context, event.content);
      if (!bytes) return;
      if (event.is_cut) bytes->pop_back();
      Arena arena;
      const Message message = codec_.Decode(context, *bytes, arena);
      if (!message.decoded()) {
        step.expect.ignored = true;
      } else if (event.received) {
        reference->Receive({peer, message, context}, decisions);
      } else {
        reference->Send({peer, message, context});
      }
      step.request.Add("hex", Value::Hex(*bytes));
      step.request.Add("time_ns", "0");
      const bool names_entity = std::ranges::any_of(
          decisions, [](const Decision& decision) { return decision.entity.has_value(); });
      const bool is_about_entity = names_entity || (event.implies_entity && !decisions.empty());
      if (model.compares_drops && is_about_entity && message.parts.empty())
        step.expect.dropped = DroppedAll(decisions);
    }
    test.steps.push_back(std::move(step));
    test.steps.push_back({Value::Object({{"op", "state"}, {"node", node}}),
                          {.state = reference->Report(),
                           .entity_keys = model.entity_keys,
                           .also_compared = also_compared}});
  }
  cases_.push_back(std::move(test));
}

}  // namespace wiretape
