#include "core/json_lines/json_lines_reader.h"

#include <algorithm>
#include <string_view>

#include "core/base/text.h"
#include "core/protocol/endpoint_label.h"
#include "core/protocol/protocol_list.h"
#include "core/record/part_words.h"
#include "core/value/json.h"
#include "core/value/spelling.h"

namespace wiretape {
namespace {

// Reads the keys of one line, remembering the first that is wrong.
class Keys {
 public:
  explicit Keys(const Value& line) : line_(line) {}

  std::string Text(std::string_view key) {
    const Value& value = line_[key];
    if (value.kind() == Value::Kind::kInteger) return std::to_string(value.integer());
    if (!value.is_null() && !value.is_string()) Note(key, Expected("a string", value));
    if (value.text().size() > kMaxNameBytes) {
      Note(key, Fail("longer than the limit of {} bytes", kMaxNameBytes));
    }
    return value.text();
  }

  template <typename T>
  T Parsed(std::string_view key, T fallback, auto parse) {
    if (line_[key].is_null()) return fallback;
    const auto parsed = parse(line_[key]);
    if (!parsed) Note(key, Forward(parsed));
    return parsed.value_or(fallback);
  }

  template <typename Enum>
  Enum Named(std::string_view key, Enum fallback, Result<Enum> (*lookup)(std::string_view)) {
    return Parsed(key, fallback, [&](const Value& /*value*/) { return lookup(Text(key)); });
  }

  // "role:name"; an empty role stands for one that a capture did not reveal.
  Endpoint End(std::string_view key, const Codec& codec) {
    const std::string label = Text(key);
    Endpoint peer{.name = label};
    if (IsNumberedPeer(peer) && codec.traits().default_sender.empty()) return peer;
    Endpoint end = Endpoint::Labelled(label);
    if (end.role.empty()) return end;
    if (const Result<Endpoint> checked = ParseEndpoint(codec, label); !checked) {
      Note(key, Forward(checked));
    }
    return end;
  }

  const Status& status() const { return status_; }

 private:
  void Note(std::string_view key, const Status& status) {
    if (status_) status_ = Forward(status, fmt::format("\"{}\"", key));
  }

  const Value& line_;
  Status status_;
};

// In a protocol of two roles, one end implies the other, and no end means the usual sender.
void SupplyRoles(const Codec& codec, Endpoint& from, Endpoint& to) {
  const std::string_view server = codec.traits().default_sender;
  if (server.empty()) return;
  if (from.role.empty()) from.role = to.role == server ? kClientRole : server;
  if (to.role.empty()) to.role = from.role == server ? kClientRole : server;
}

}  // namespace

bool IsNumberedPeer(const Endpoint& end) {
  return end.role.empty() && ParseNumber<uint32_t>(end.name).has_value();
}

Status LineParser::ParseLink(const Value& line, const Protocol& protocol) {
  const Codec& codec = protocol.codec;
  Keys keys(line);
  Endpoint from = keys.End("from", codec);
  Endpoint to = keys.End("to", codec);
  SupplyRoles(codec, from, to);
  const std::string key = keys.Text("link");
  const std::string captured_at = keys.End("captured_at", codec).Label();
  const int stated_version =
      keys.Parsed("version", 0, [](const Value& value) { return IntegerFromValue<int>(value); });
  from.address = keys.Text("from_address");
  to.address = keys.Text("to_address");
  if (!keys.status()) return keys.status();

  const std::string from_label = from.Label();
  const std::string to_label = to.Label();
  KnownLink& known =
      links_[fmt::format("{}\n{}\n{}\n{}", codec.name(), std::min(from_label, to_label),
                         std::max(from_label, to_label), key)];
  last_link_ = &known;
  // A transport gives a peer's number to another peer once it is free.
  const bool has_a_number = IsNumberedPeer(from) || IsNumberedPeer(to);
  if (has_a_number && record_.kind == RecordKind::kOpen) known = {};
  auto& by_sender = known.by_sender;
  facts_.starts_link = by_sender[0] == nullptr;
  const bool defaults_apply = defaults_.protocol.empty() || defaults_.protocol == codec.name();
  if (facts_.starts_link && defaults_apply) known.version = defaults_.version;
  if (known.version == 0) known.version = codec.traits().implied_version;
  const int version = facts_.states_version ? stated_version : known.version;
  if (facts_.starts_link) {
    auto link = std::make_shared<Link>();
    link->id = next_link_id_;
    ++next_link_id_;
    link->protocol = codec.name();
    link->schema = protocol.schema;
    link->version = version;
    link->ends = {from, to};
    link->key = key;
    link->captured_at = captured_at;
    link->is_sliced = line["sliced"].flag();
    by_sender = {link, link};
  }
  const Endpoint& first = by_sender[0]->ends[0];
  // Two ends with one label can be told apart only by their addresses.
  const bool first_sends =
      from_label == to_label ? first.address == from.address : first.Label() == from_label;
  record_.sender = first_sends ? 0 : 1;
  std::shared_ptr<const Link>& link = by_sender[record_.sender];
  if (link->version != version || link->captured_at != captured_at) {
    auto changed = std::make_shared<Link>(*link);
    changed->version = version;
    changed->captured_at = captured_at;
    link = std::move(changed);
  }
  record_.link = link.get();
  return {};
}

Status LineParser::ParsePayload(const Value& line, const Codec* codec) {
  const std::string_view key = record_.is_message() ? "hex" : "data";
  Result<Buffer> payload;
  if (!HoldsWireBytes(record_.kind)) {
    payload = ToBuffer(AsBytes(line["detail"].text()));
  } else if (const Value& hex = line[key]; !hex.is_null()) {
    payload = hex.is_string() ? FromHex(hex.text()) : Expected("a string of hex digits", hex);
    if (!payload) return Forward(payload, fmt::format("\"{}\"", key));
  } else if (record_.is_message()) {
    if (line["message"].is_null())
      return Fail(R"(needs "hex", or "message" and "fields", or "event")");
    if (record_.link->version == 0) {
      return Fail(R"("fields" need a version: add "version", or pass --protocol-version)");
    }
    payload = codec->EncodeFields(record_.context(), line);
    if (!payload) return Forward(payload);
  }
  if (payload->size() > kMaxRecordBytes) {
    return Fail("the message is over the limit of {} MiB", kMaxRecordBytes / kMiB);
  }
  payload_ = std::move(*payload);
  record_.payload = payload_;
  return {};
}

Result<const Record*> LineParser::StartPart(const Value& line) {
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
  const auto event = [&](RecordKind kind, const std::string& detail) {
    return Parse(Value::Object({{"event", Name(kind)}, {"detail", detail}}));
  };
  if (goes_on && next->part > last->part + 1)
    return event(RecordKind::kDamage, DescribeMissingParts(last->part + 1, next->part - 1));
  if (!goes_on && (last || next_number_ > 0)) {
    for (const std::string& key : links_.Keys()) links_.Erase(key);
    return event(RecordKind::kOpen, std::string(kAnotherTrace));
  }
  if (!last && next->part > 0)
    return event(RecordKind::kMidConnection, DescribeStartAtPart(next->part));
  return nullptr;
}

Result<const Record*> LineParser::Parse(const Value& line) {
  if (!line.is_object()) return Expected("a JSON object", line);
  if (PartLine::Is(line)) return StartPart(line);
  facts_ = {.states_version = !line["version"].is_null(),
            .states_delivery = !line["delivery"].is_null(),
            .is_repeated = line["repeated"].flag()};
  if (line["protocol"].is_number()) {
    return Fail(R"("protocol" must be a name, and is {0}; a number belongs in "version": {0})",
                Brief(line["protocol"]));
  }
  Keys keys(line);
  record_ = {
      .number = next_number_,
      .time_ns = keys.Parsed("time_ns", record_.time_ns,
                             [](const Value& value) { return IntegerFromValue<int64_t>(value); }),
      .kind = keys.Named("event", RecordKind::kMessage, EventNamed),
      .delivery = keys.Named("delivery", Delivery::kReliable, DeliveryNamed)};
  ++next_number_;
  if (record_.is_message()) record_.phase = keys.Named("phase", Phase::kPlay, PhaseNamed);
  const std::string stated = keys.Text("protocol");
  if (!keys.status()) return Forward(keys.status());

  const bool has_ends = !line["from"].is_null() || !line["to"].is_null();
  const bool starts_another_trace =
      record_.kind == RecordKind::kOpen && line["detail"].text().starts_with(kAnotherTrace);
  const bool may_concern_all = record_.kind == RecordKind::kGap ||
                               record_.kind == RecordKind::kMidConnection || starts_another_trace;
  const bool concerns_all =
      record_.kind == RecordKind::kDamage || (may_concern_all && !has_ends && stated.empty());
  const Codec* codec = nullptr;
  if (!concerns_all) {
    std::string_view protocol = stated.empty() ? defaults_.protocol : stated;
    if (protocol.empty() && protocols_.OnlyLoaded() != nullptr)
      protocol = protocols_.OnlyLoaded()->name();
    if (protocol.empty()) return Fail(R"(has no "protocol": add it, or pass --protocol)");
    const Result<const Protocol*> named = protocols_.Named(protocol);
    if (!named) return Forward(named);
    codec = &(*named)->codec;
    if (Status parsed = ParseLink(line, **named); !parsed) return Forward(parsed);
  }
  if (Status parsed = ParsePayload(line, codec); !parsed) return Forward(parsed);
  return &record_;
}

JsonLinesReader::JsonLinesReader(const ProtocolList& protocols, Input input, LineDefaults defaults)
    : parser_(protocols, std::move(defaults)) {
  parts_.push_back(std::move(input));
}

JsonLinesReader::JsonLinesReader(const ProtocolList& protocols, std::vector<Input> parts,
                                 LineDefaults defaults)
    : parts_(std::move(parts)), parser_(protocols, std::move(defaults)) {}

Result<const Record*> JsonLinesReader::Next() {
  while (lines_ || next_part_ < parts_.size()) {
    if (!lines_) {
      lines_.emplace(std::move(parts_[next_part_]));
      ++next_part_;
      reported_damage_ = false;
    }
    Result<const Record*> record = NextOfPart();
    if (!record || *record != nullptr) return record;
    lines_.reset();
  }
  return nullptr;
}

std::optional<double> JsonLinesReader::Progress() const {
  const std::optional<double> within = lines_ ? lines_->input().progress() : 1;
  if (!within) return std::nullopt;
  return (static_cast<double>(next_part_) - 1 + *within) / static_cast<double>(parts_.size());
}

Result<const Record*> JsonLinesReader::NextOfPart() {
  while (true) {
    const Result<std::optional<std::string_view>> text = lines_->Next();
    if (!text) return Forward(text);
    if (!*text || lines_->unterminated()) {
      // The damage takes the place of the line that it cut.
      const std::string damage = lines_->input().damage();
      if (!damage.empty() && !reported_damage_) return Damage(damage);
    }
    if (!*text) return nullptr;

    const Result<Value> line = ParseJson(**text);
    // A hook's process may end in the middle of a line.
    if (!line && lines_->unterminated() && parser_.recording())
      return Damage(lines_->place() + " is cut short");
    if (!line) return Forward(line, lines_->place());
    Result<const Record*> record = parser_.Parse(*line);
    if (!record) return Forward(record, lines_->place());
    if (*record != nullptr) return record;
  }
}

Result<const Record*> JsonLinesReader::Damage(const std::string& detail) {
  reported_damage_ = true;
  return parser_.Parse(Value::Object({{"event", Name(RecordKind::kDamage)}, {"detail", detail}}));
}

}  // namespace wiretape
