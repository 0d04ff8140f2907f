#include "core/json_lines/line_parser.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/protocol/endpoint_label.h"
#include "core/record/part_words.h"
#include "core/value/json.h"
#include "core/value/spelling.h"

namespace wiretape {
namespace {

// All that ParseRoute reads.
constexpr std::array kRouteKeys = {LineKey::kProtocol,  LineKey::kFrom,        LineKey::kTo,
                                   LineKey::kLink,      LineKey::kFromAddress, LineKey::kToAddress,
                                   LineKey::kCapturedAt};

// "role:name"; an empty role stands for one that a capture did not reveal.
Endpoint ParseEnd(Line& line, LineKey key, const Codec& codec) {
  const std::string label(line.Text(key));
  Endpoint peer{.name = label};
  if (IsNumberedPeer(peer) && codec.traits().default_sender.empty()) return peer;
  Endpoint end = Endpoint::Labelled(label);
  if (end.role.empty()) return end;
  if (const Result<Endpoint> checked = ParseEndpoint(codec, label); !checked)
    line.Reject(key, checked.error());
  return end;
}

// In a protocol of two roles, one end implies the other, and no end means the usual sender.
void SupplyRoles(const Codec& codec, Endpoint& from, Endpoint& to) {
  const std::string_view server = codec.traits().default_sender;
  if (server.empty()) return;
  if (from.role.empty()) from.role = to.role == server ? kClientRole : server;
  if (to.role.empty()) to.role = from.role == server ? kClientRole : server;
}

bool HaveSameLabel(const Endpoint& a, const Endpoint& b) {
  return a.name == b.name && a.role == b.role;
}

std::string_view DetailOf(const Line& line) {
  return line[LineKey::kDetail].is_string() ? line[LineKey::kDetail].text : "";
}

Result<Buffer> EncodeLine(const Line& line, const Codec& codec, Context context) {
  if (!line.Has(LineKey::kMessage))
    return Fail(R"(needs "hex", or "message" and "fields", or "event")");
  if (context.version == 0)
    return Fail(R"("fields" need a version: add "version", or pass --protocol-version)");
  const Result<Value> content = line.Whole();
  if (!content) return Forward(content);
  return codec.EncodeFields(context, *content);
}

}  // namespace

bool IsNumberedPeer(const Endpoint& end) {
  return end.role.empty() && ParseNumber<uint32_t>(end.name).has_value();
}

Result<LineParser::Route> LineParser::ParseRoute(Line& line) const {
  std::string_view name = line[LineKey::kProtocol].text;
  if (name.empty()) name = defaults_.protocol;
  if (name.empty() && protocols_.OnlyLoaded() != nullptr) name = protocols_.OnlyLoaded()->name();
  if (name.empty())
    return Fail(R"(has no "protocol": add it, or pass --protocol, or --schema for your own)");
  const Result<const Protocol*> protocol = protocols_.Named(name);
  if (!protocol) return Forward(protocol);

  const Codec& codec = (*protocol)->codec;
  Route route{.protocol = *protocol,
              .from = ParseEnd(line, LineKey::kFrom, codec),
              .to = ParseEnd(line, LineKey::kTo, codec),
              .key = std::string(line.Text(LineKey::kLink)),
              .captured_at = ParseEnd(line, LineKey::kCapturedAt, codec).Label()};
  SupplyRoles(codec, route.from, route.to);
  route.from.address = line.Text(LineKey::kFromAddress);
  route.to.address = line.Text(LineKey::kToAddress);
  if (!line.status()) return Forward(line.status());

  const std::string from = route.from.Label();
  const std::string to = route.to.Label();
  route.connection =
      fmt::format("{}\n{}\n{}\n{}", name, std::min(from, to), std::max(from, to), route.key);
  route.has_numbered_peer = IsNumberedPeer(route.from) || IsNumberedPeer(route.to);
  return route;
}

Result<const LineParser::Route*> LineParser::RouteOf(Line& line) {
  route_words_.clear();
  for (const LineKey key : kRouteKeys) {
    if (line.Has(key)) route_words_ += line.Text(key);
    route_words_ += '\xff';  // No UTF-8 holds this byte.
  }
  if (!line.status()) return Forward(line.status());
  if (const Route* known = routes_.Find(route_words_)) return known;
  Result<Route> route = ParseRoute(line);
  if (!route) return Forward(route);
  Route& added = routes_[route_words_];
  added = std::move(*route);
  return &added;
}

Status LineParser::ParseLink(Line& line, const Route& route) {
  const Codec& codec = route.protocol->codec;
  const int stated_version = line.Integer(LineKey::kVersion, 0);
  if (!line.status()) return line.status();

  KnownLink& known = links_[route.connection];
  last_link_ = &known;
  // A transport gives a peer's number to another peer once it is free.
  if (route.has_numbered_peer && record_.kind == RecordKind::kOpen) known = {};
  auto& by_sender = known.by_sender;
  facts_.starts_link = by_sender[0] == nullptr;
  if (facts_.starts_link && (defaults_.protocol.empty() || defaults_.protocol == codec.name()))
    known.version = defaults_.version;
  if (known.version == 0) known.version = codec.traits().implied_version;
  const int version = facts_.states_version ? stated_version : known.version;
  if (facts_.starts_link) {
    auto link = std::make_shared<Link>();
    link->id = next_link_id_;
    ++next_link_id_;
    link->protocol = codec.name();
    link->schema = route.protocol->schema;
    link->version = version;
    link->ends = {route.from, route.to};
    link->key = route.key;
    link->captured_at = route.captured_at;
    link->is_sliced = line[LineKey::kSliced].is_true();
    by_sender = {link, link};
  }
  const Endpoint& first = by_sender[0]->ends[0];
  // Two ends with one label can be told apart only by their addresses.
  const bool first_sends = HaveSameLabel(route.from, route.to) ? first.address == route.from.address
                                                               : HaveSameLabel(first, route.from);
  record_.sender = first_sends ? 0 : 1;
  std::shared_ptr<const Link>& link = by_sender[record_.sender];
  if (link->version != version || link->captured_at != route.captured_at) {
    auto changed = std::make_shared<Link>(*link);
    changed->version = version;
    changed->captured_at = route.captured_at;
    link = std::move(changed);
  }
  record_.link = link.get();
  return {};
}

Status LineParser::ParsePayload(Line& line, const Codec* codec) {
  const LineKey key = record_.is_message() ? LineKey::kHex : LineKey::kData;
  if (!HoldsWireBytes(record_.kind)) {
    payload_ = ToBuffer(AsBytes(DetailOf(line)));
  } else if (line.Has(key)) {
    const Status read = line[key].is_string()
                            ? ReadHex(line[key].text, payload_)
                            : Expected("a string of hex digits", line.ValueOf(key));
    if (!read) line.Reject(key, read.error());
    if (!line.status()) return line.status();
  } else if (record_.is_message()) {
    Result<Buffer> encoded = EncodeLine(line, *codec, record_.context());
    if (!encoded) return Forward(encoded);
    payload_ = std::move(*encoded);
  } else {
    payload_.clear();
  }
  if (payload_.size() > kMaxRecordBytes)
    return Fail("the message is over the limit of {} MiB", kMaxRecordBytes / kMiB);
  record_.payload = payload_;
  return {};
}

const Record* LineParser::Event(RecordKind kind, std::string_view detail) {
  facts_ = {};
  payload_ = ToBuffer(AsBytes(detail));
  record_ = {.number = next_number_, .time_ns = record_.time_ns, .kind = kind, .payload = payload_};
  ++next_number_;
  return &record_;
}

Result<const Record*> LineParser::StartPart(Line& line) {
  const Result<PartLine> next = PartLine::Parse(line);
  if (!next) return Forward(next);
  const std::optional<PartLine> last = part_;
  const bool goes_on = last && last->recording == next->recording;
  if (goes_on && next->part <= last->part) {
    return Fail(
        "part {} of the recording comes after part {}; give each once, and join them in order",
        next->part, last->part);
  }
  part_ = *next;
  if (goes_on && next->part > last->part + 1)
    return Event(RecordKind::kDamage, DescribeMissingParts(last->part + 1, next->part - 1));
  if (!goes_on && (last || next_number_ > 0)) {
    for (const std::string& key : links_.Keys()) links_.Erase(key);
    return Event(RecordKind::kOpen, kAnotherTrace);
  }
  if (!last && next->part > 0)
    return Event(RecordKind::kMidConnection, DescribeStartAtPart(next->part));
  return nullptr;
}

bool LineParser::ConcernsEveryLink(const Line& line, bool names_a_protocol) const {
  if (record_.kind == RecordKind::kDamage) return true;
  const bool starts_another_trace =
      record_.kind == RecordKind::kOpen && DetailOf(line).starts_with(kAnotherTrace);
  const bool may_concern_all = record_.kind == RecordKind::kGap ||
                               record_.kind == RecordKind::kMidConnection || starts_another_trace;
  return may_concern_all && !line.Has(LineKey::kFrom) && !line.Has(LineKey::kTo) &&
         !names_a_protocol;
}

Result<const Record*> LineParser::Parse(Line& line) {
  if (!line.is_object()) return Expected("a JSON object", line.Whole().value_or(Value()));
  if (PartLine::Is(line)) return StartPart(line);
  facts_ = {.states_version = line.Has(LineKey::kVersion),
            .states_delivery = line.Has(LineKey::kDelivery),
            .states_time = line.Has(LineKey::kTimeNs),
            .is_repeated = line[LineKey::kRepeated].is_true()};
  const Value::Kind kind_of_protocol = line[LineKey::kProtocol].kind;
  if (kind_of_protocol == Value::Kind::kInteger || kind_of_protocol == Value::Kind::kReal) {
    return Fail(R"("protocol" must be a name, and is {0}; a number belongs in "version": {0})",
                Brief(line.ValueOf(LineKey::kProtocol)));
  }
  record_ = {.number = next_number_,
             .time_ns = line.Integer(LineKey::kTimeNs, record_.time_ns),
             .kind = line.Named(LineKey::kEvent, RecordKind::kMessage, EventNamed),
             .delivery = line.Named(LineKey::kDelivery, Delivery::kReliable, DeliveryNamed)};
  ++next_number_;
  if (record_.is_message()) record_.phase = line.Named(LineKey::kPhase, Phase::kPlay, PhaseNamed);
  const bool names_a_protocol = !line.Text(LineKey::kProtocol).empty();
  if (!line.status()) return Forward(line.status());

  const Codec* codec = nullptr;
  if (!ConcernsEveryLink(line, names_a_protocol)) {
    const Result<const Route*> route = RouteOf(line);
    if (!route) return Forward(route);
    if (Status parsed = ParseLink(line, **route); !parsed) return Forward(parsed);
    codec = &(*route)->protocol->codec;
  }
  if (Status parsed = ParsePayload(line, codec); !parsed) return Forward(parsed);
  return &record_;
}

}  // namespace wiretape
