#include "conformance/nebula/scenario.h"

#include <fmt/format.h>

#include "conformance/nebula/rule_book.h"
#include "core/nebula/codec.h"
#include "core/testing/script.h"
#include "core/value/json.h"

namespace wiretape::scenario {
namespace {

bool IsWorker(Node node) { return node.starts_with("worker:"); }
int IndexOf(Node node) { return IsWorker(node) ? node.back() - '0' : 0; }

// What its Hello calls it.
std::string IdOf(Node node) {
  return IsWorker(node) ? fmt::format("w{}", IndexOf(node)) : std::string(1, node.back());
}

Line About(Node from, Node to, std::string_view ghost_form, std::string_view entity_form,
           uint32_t epoch) {
  return Send(from, to, IsWorker(to) ? ghost_form : entity_form,
              {{"net_id", kShip}, {"epoch", epoch}});
}

}  // namespace

Line Line::Set(std::string_view key, Value value) const {
  Line copy = *this;
  copy.json.Set(key, std::move(value));
  return copy;
}

Line Line::With(std::string_view field, Value value) const {
  Line copy = *this;
  Value* fields = copy.json.Find("fields");
  if (Value* body = fields->Find("entity")) fields = body;
  if (Value* entries = fields->Find("entries")) fields = &entries->items().front();
  fields->Set(field, std::move(value));
  return copy;
}

Line Line::WithOuter(std::string_view field, Value value) const {
  Line copy = *this;
  copy.json.Find("fields")->Set(field, std::move(value));
  return copy;
}

Line Line::Inside(EntityId carrier) const {
  return With("container", Value::Object({{"kind", "dynamic"}, {"id", carrier}}));
}

Line Line::At(double seconds) const {
  return Set("time_ns", static_cast<int64_t>(seconds * static_cast<double>(kSecond)));
}

Line Send(Node from, Node to, std::string_view message, Fields fields) {
  return {Value::Object(
      {{"from", from}, {"to", to}, {"message", message}, {"fields", Value::Object(fields)}})};
}

Line Event(Node from, Node to, std::string_view kind) {
  return {Value::Object({{"from", from}, {"to", to}, {"event", kind}})};
}

Line Bytes(std::string_view hex) {
  return {Value::Object({{"from", kW1}, {"to", kGateway}, {"hex", hex}})};
}

Line Hello(Node from, Node to, int incarnation) {
  int role = 1;
  if (from == kGateway) role = 2;
  if (IsWorker(from)) role = 3;
  return Send(from, to, "Hello",
              {{"version", 25},
               {"role", role},
               {"id", IdOf(from)},
               {"index", IndexOf(from)},
               {"incarnation", incarnation}});
}

Line Welcome(int client_id) {
  return Send(kGateway, kClient, "Welcome", {{"client_id", client_id}});
}

Line PlayerLeft(Node worker) {
  return Send(kGateway, worker, "DespawnPlayer", {{"client_id", kMe}, {"generation", 4}});
}

Line Spawn(Node from, Node to, uint32_t epoch) {
  return About(from, to, "GhostSpawn", "EntitySpawn", epoch)
      .With("owner_worker_index", IndexOf(from));
}

Line Despawn(Node from, Node to, uint32_t epoch) {
  return About(from, to, "GhostDespawn", "EntityDespawn", epoch);
}
Line Vars(Node from, Node to, uint32_t epoch) {
  return About(from, to, "GhostVars", "EntityVars", epoch);
}
Line Sync(Node from, Node to, uint32_t epoch) {
  return About(from, to, "GhostSyncState", "EntityState", epoch);
}

Line State(Node from, Node to, uint32_t epoch, int tick) {
  const Value entry = Value::Object({{"net_id", kShip}, {"epoch", epoch}});
  return Send(from, to, IsWorker(to) ? "GhostState" : "WorldState",
              {{"tick", tick}, {"worker_index", IndexOf(from)}, {"entries", Value::Array({entry})}})
      .Sequenced();
}

Line Transfer(Node from, Node to, uint32_t new_epoch) {
  const Value body =
      Value::Object({{"net_id", kShip}, {"epoch", new_epoch}, {"owner_worker_index", IndexOf(to)}});
  return Send(
      from, to, "AuthorityTransfer",
      {{"entity", body}, {"new_epoch", new_epoch}, {"ghost_workers", Value::Array({IdOf(from)})}});
}

Line InBatch(const Line& line) {
  const Value item =
      Value::Object({{"message", line.json["message"]}, {"fields", line.json["fields"]}});
  return Send(kGateway, kClient, "Batch", {{"items", Value::Array({item})}});
}

// A count of 1, the behaviour, the flags, and the data after 16 bits of length.
std::string Chunk(Audience audience) {
  return fmt::format("01 04 {:02x} {}", audience << 1, audience == kFarewell ? "0000" : "0100 aa");
}

// A count of 1, the behaviour, a 16-bit count of 1, and the id.
std::string Members(uint64_t client_id) {
  Buffer id(sizeof client_id);
  Store(id.data(), client_id);
  return "01 04 0100 " + ToHex(id);
}

CheckResult CheckLines(const Lines& lines) {
  static const ProtocolList kProtocols = {
      {.codec = nebula::GetCodec(), .rules = &nebula::kRuleBook}};
  Script script(kProtocols, {.protocol = "nebula", .version = 25});
  Value time_ns = 0;
  for (const Line& line : lines) {
    if (!line.json["time_ns"].is_null()) time_ns = line.json["time_ns"];
    script.Line(ToJson(line.Set("time_ns", time_ns).json));
  }
  return Check(kProtocols, *script.Open()).value();
}

std::vector<std::string> FindingsOf(const CheckResult& result) {
  std::vector<std::string> findings;
  for (const Finding& finding : result.findings.listed()) {
    findings.push_back(fmt::format("{} {}", finding.rule->name, fmt::join(finding.records, ",")));
  }
  return findings;
}

}  // namespace wiretape::scenario
