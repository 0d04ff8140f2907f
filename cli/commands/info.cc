#include "cli/commands/commands.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "cli/text/times.h"
#include "core/base/text.h"
#include "core/protocol/record_decoder.h"
#include "recorder/flows/recorder.h"
#include "recorder/redact/credentials.h"

namespace wiretape::cli {
namespace {

// A trace with more is summarised from its index, unless the user asks for a scan.
constexpr uint64_t kMostRecordsScanned = 500'000;
constexpr size_t kMostLinksShown = 30;

struct Tally {
  uint64_t count = 0;
  uint64_t bytes = 0;
};

struct Summary {
  const ProtocolList& protocols;
  Totals totals;
  bool scanned = false;
  std::map<std::string_view, Tally> by_message;  // A batch and its parts both count.
  std::array<uint64_t, 4> by_outcome{};
  uint64_t with_credentials = 0;

  Status Scan(RecordSource& source) {
    scanned = true;
    RecordDecoder decoder(protocols);
    Buffer blanked;
    return ForEachRecord(source, [&](const Record& record) {
      totals.Add(record);
      if (!record.is_message()) return;
      if (!Equal(WithoutCredentials(protocols, record, blanked).payload, record.payload))
        ++with_credentials;
      const Message& message = decoder.Decode(record);
      ++by_outcome[static_cast<size_t>(message.outcome)];
      Add(message);
      for (const Message& part : message.parts) Add(part);
    });
  }

  void Add(const Message& message) {
    Tally& tally = by_message[message.type != nullptr ? message.name() : "(unknown)"];
    ++tally.count;
    tally.bytes += message.bytes.size();
  }

  // Whether a link has a version in which credentials cannot all be found.
  bool has_version_without_blanking() const {
    return std::ranges::any_of(totals.links, [this](const auto& entry) {
      const Link& link = *entry.second.link;
      const Protocol* protocol = protocols.Of(link);
      return protocol != nullptr && RecorderOf(protocol).blanks_by_version &&
             !protocol->codec.Knows(link.version);
    });
  }

  bool has_times() const { return totals.earliest_ns <= totals.latest_ns; }
};

// Each once.
std::vector<const SchemaFile*> SchemasOf(const Totals& totals) {
  std::vector<const SchemaFile*> schemas;
  for (const auto& [id, entry] : totals.links) {
    const SchemaFile* schema = entry.link->schema.get();
    if (schema != nullptr && std::ranges::count(schemas, schema->hash, &SchemaFile::hash) == 0)
      schemas.push_back(schema);
  }
  return schemas;
}

Value EndJson(const Endpoint& end) {
  return Value::Object({{"role", end.role}, {"name", end.name}, {"address", end.address}});
}

Value ToJsonSummary(const Summary& summary) {
  const Totals& totals = summary.totals;
  Value json = Value::Object(
      {{"records", totals.records()},
       {"messages", totals.count(RecordKind::kMessage)},
       {"message_bytes", totals.message_bytes},
       {"earliest_ns", summary.has_times() ? Value::Wide(totals.earliest_ns) : Value()},
       {"latest_ns", summary.has_times() ? Value::Wide(totals.latest_ns) : Value()},
       {"scanned", summary.scanned},
       {"may_hold_secrets", totals.unread_bytes > 0 || summary.with_credentials > 0 ||
                                summary.has_version_without_blanking()},
       {"has_more_links", totals.has_more_links}});
  Value& events = json.Add("events", Value::Object());
  for (size_t kind = 1; kind < kRecordKinds; ++kind)
    events.Add(Name(static_cast<RecordKind>(kind)), totals.by_kind[kind]);
  Value& links = json.Add("links", Value::Array());
  for (const auto& [id, entry] : totals.links) {
    const Link& link = *entry.link;
    links.Push(
        Value::Object({{"link", link.key},
                       {"protocol", link.protocol},
                       {"version", link.version != 0 ? Value(link.version) : Value()},
                       {"ends", Value::Array({EndJson(link.ends[0]), EndJson(link.ends[1])})},
                       {"captured_at", link.captured_at},
                       {"messages", entry.messages},
                       {"bytes", entry.bytes}}));
  }
  for (const SchemaFile* schema : SchemasOf(totals)) {
    if (json.Find("schemas") == nullptr) json.Add("schemas", Value::Array());
    json.Find("schemas")->Push(Value::Object({{"name", schema->name}, {"text", schema->text}}));
  }
  if (!summary.scanned) return json;
  Value& coverage = json.Add("coverage", Value::Object());
  for (size_t i = 0; i < summary.by_outcome.size(); ++i)
    coverage.Add(Name(static_cast<Outcome>(i)), summary.by_outcome[i]);
  Value& types = json.Add("message_types", Value::Object());
  for (const auto& [name, tally] : summary.by_message)
    types.Add(name, Value::Object({{"count", tally.count}, {"bytes", tally.bytes}}));
  return json;
}

void PrintLinks(const Totals& totals) {
  size_t shown = 0;
  for (const auto& [id, entry] : totals.links) {
    if (shown == kMostLinksShown) {
      Print("  and more; --json lists up to 1000\n");
      return;
    }
    ++shown;
    const Link& link = *entry.link;
    Print(fmt::format("  {}: {} {}, {}{}{}\n", link.ToString(), Printable(link.protocol),
                      link.version != 0 ? std::to_string(link.version) : "of unknown version",
                      Count(entry.messages, "message"),
                      link.captured_at.empty() ? "" : ", captured at ",
                      Printable(link.captured_at)));
  }
}

void PrintSummary(const Summary& summary) {
  const Totals& totals = summary.totals;
  Print(fmt::format("records   {}\nmessages  {}, in {}\n", totals.records(),
                    totals.count(RecordKind::kMessage), Count(totals.message_bytes, "byte")));
  const auto counts = [](std::span<const uint64_t> by_index, size_t from, auto name_of) {
    std::vector<std::string> parts;
    for (size_t i = from; i < by_index.size(); ++i) {
      if (by_index[i] > 0) parts.push_back(fmt::format("{} {}", by_index[i], name_of(i)));
    }
    return parts.empty() ? "none" : Join(parts);
  };
  if (summary.scanned)
    Print("outcomes  " +
          counts(summary.by_outcome, 0, [](size_t i) { return Name(static_cast<Outcome>(i)); }) +
          "\n");
  Print("events    " +
        counts(totals.by_kind, 1, [](size_t i) { return Name(static_cast<RecordKind>(i)); }) +
        "\n");
  if (summary.has_times()) {
    Print(
        fmt::format("time      {} to {} ({:.3f} s)\n", FormatTime(totals.earliest_ns),
                    FormatTime(totals.latest_ns),
                    static_cast<double>(Elapsed(totals.earliest_ns, totals.latest_ns)) / kSecond));
  }
  if (totals.unread_bytes > 0)
    Print("secrets   raw or encrypted bytes are kept, and could hold credentials\n");
  if (summary.has_version_without_blanking())
    Print("secrets   a link's version is not known, so some credentials may not be blanked\n");
  if (summary.with_credentials > 0)
    Print(fmt::format("secrets   credentials are in {}\n",
                      Count(summary.with_credentials, "message")));
  for (const SchemaFile* schema : SchemasOf(totals))
    Print(fmt::format("schema    {}; --json has its text\n", Printable(schema->name)));
  Print(fmt::format("links     {}{}\n", totals.has_more_links ? "over " : "", totals.links.size()));
  PrintLinks(totals);
  if (!summary.scanned) {
    Print("This is from the index. --scan verifies every chunk and counts message types.\n");
    return;
  }
  if (!summary.by_message.empty())
    Print(fmt::format("\n{:<28}{:>12}{:>14}\n", "message", "count", "bytes"));
  for (const auto& [name, tally] : summary.by_message)
    Print(fmt::format("{:<28}{:>12}{:>14}\n", name, tally.count, tally.bytes));
}

class Info : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    flags.Switch("--scan", "Read every record, even of a large trace with an index", scan_);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"info", "Summarise traffic: links, message types, and what is missing",
            "wiretape info incident.wtape"};
  }

  Result<Exit> Run() override {
    const auto traffic = traffic_.Open();
    if (!traffic) return Forward(traffic);
    Summary summary{protocols_};
    std::optional<Totals> stored = scan_ ? std::nullopt : (*traffic)->StoredTotals();
    if (stored && stored->records() > kMostRecordsScanned) {
      summary.totals = std::move(*stored);
    } else if (Status scanned = summary.Scan(**traffic); !scanned) {
      return Forward(scanned);
    }
    if (json_) {
      PrintJson(ToJsonSummary(summary));
    } else {
      PrintSummary(summary);
    }
    return summary.totals.losses() > 0 || summary.totals.records() == 0 ? Exit::kIncomplete
                                                                        : Exit::kDone;
  }

  TrafficFlags traffic_{protocols_};
  bool scan_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> InfoCommand(const ProtocolList& protocols) {
  return std::make_unique<Info>(protocols);
}

}  // namespace wiretape::cli
