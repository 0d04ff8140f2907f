#include "conformance/diff/final_states.h"

#include <algorithm>
#include <map>
#include <utility>

#include "conformance/diff/mix.h"
#include "core/base/hash.h"
#include "core/base/recent_map.h"
#include "core/codec/entity_id.h"
#include "core/protocol/record_decoder.h"
#include "core/value/json.h"
#include "replayer/replayer.h"

namespace wiretape::diff {
namespace {

// A close waits for the next message, unless this many are waiting.
constexpr size_t kClosesHeldBack = 100'000;

// Beyond these, an entity or a node is taken to have appeared at the start.
constexpr size_t kRememberedEntities = 250'000;
constexpr size_t kRememberedNodes = 10'000;

// When each node and each of its entities was first and last heard of.
class Appearances {
 public:
  struct Span {
    uint64_t first_record = 0;
    uint64_t last_record = 0;
  };

  struct Node {
    uint64_t first_record = 0;
    std::string protocol;
    std::shared_ptr<const SchemaFile> schema;
  };

  void Add(const Record& record, const Codec& codec, const Message& message) {
    for (const Endpoint& end : record.link->ends) {
      const uint64_t node = Hash(AsBytes(end.Label()));
      if (nodes_.Find(node) == nullptr)
        nodes_[node] = {record.number, record.link->protocol, record.link->schema};
      for (const Message& unit : message.units()) {
        const bool removes = codec.MessageMarkOf(unit) == MessageMark::kRemove;
        for (const EntityId id : unit.entities) Note(Mix(node, id), record.number, removes);
      }
    }
  }

  const Node* Of(const std::string& label) const { return nodes_.Peek(Hash(AsBytes(label))); }

  Span Of(const std::string& label, EntityId id) const {
    const Span* span = entities_.Peek(Mix(Hash(AsBytes(label)), id));
    return span != nullptr ? *span : Span();
  }

 private:
  void Note(uint64_t entity, uint64_t record, bool removes) {
    if (removes) {
      entities_.Erase(entity);
    } else if (Span* span = entities_.Find(entity)) {
      span->last_record = record;
    } else {
      entities_[entity] = {record, record};
    }
  }

  RecentMap<uint64_t, Node> nodes_{kRememberedNodes};
  RecentMap<uint64_t, Span> entities_{kRememberedEntities};
};

// One node's entities as records.
struct NodeRecords {
  uint64_t first_record;
  std::vector<OwnedRecord> records;
};

NodeRecords RecordsOf(const std::string& label, uint32_t link_id, const Appearances& appearances,
                      std::span<const std::pair<EntityId, std::string>> reports) {
  const Appearances::Node* node = appearances.Of(label);
  auto link = std::make_shared<Link>();
  link->id = link_id;
  link->protocol = node != nullptr ? node->protocol : "";
  link->schema = node != nullptr ? node->schema : nullptr;
  link->ends = {Endpoint::Labelled(label), Endpoint::Labelled(label)};

  std::multimap<uint64_t, OwnedRecord> by_appearance;
  for (const auto& [id, json] : reports) {
    const Appearances::Span span = appearances.Of(label, id);
    const Record record{.number = span.last_record, .link = link.get(), .payload = AsBytes(json)};
    by_appearance.emplace(span.first_record, record);
  }
  NodeRecords made{node != nullptr ? node->first_record : 0};
  for (auto& [first_record, record] : by_appearance) made.records.push_back(std::move(record));
  return made;
}

std::vector<OwnedRecord> RecordsOf(const Replayer& replayer, const Appearances& appearances) {
  std::vector<NodeRecords> nodes;
  std::vector<std::pair<EntityId, std::string>> reports;
  const auto take = [&](const Link& /*link*/, const Value& entity) {
    reports.emplace_back(EntityIdNamed(entity["id"].text()), ToJson(entity));
    return false;
  };
  replayer.Report(take, [&](const NodeReport& node) {
    for (auto& [id, json] : reports) {
      const Value ties = replayer.TiesAt(node.label, id);
      if (ties.size() > 0) json.replace(json.size() - 1, 1, "," + ToJson(ties).substr(1));
    }
    nodes.push_back(RecordsOf(node.label, nodes.size() + 1, appearances, reports));
    reports.clear();
  });
  std::ranges::stable_sort(nodes, {}, &NodeRecords::first_record);
  std::vector<OwnedRecord> records;
  for (NodeRecords& node : nodes) std::ranges::move(node.records, std::back_inserter(records));
  return records;
}

class StateSplitter : public Splitter {
 public:
  StateSplitter(const ProtocolList& protocols, FieldTree& tree, bool has_tolerance)
      : decoder_(protocols), tree_(tree), list_(has_tolerance) {}

  void Split(const Record& record, FunctionRef<void(const StatementFields&)> visit) override {
    const FieldNode& state = Flatten(record, /*shows=*/false);
    if (state.is_ignored) return;
    visit({.message = state,
           .mark = MessageMark::kSpawn,
           .outcome = Outcome::kOk,
           .own = list_.fields});
  }

  const FieldList& Show(const Record& record, PlaceInRecord /*place*/) override {
    Flatten(record, /*shows=*/true);
    return list_;
  }

 private:
  const FieldNode& Flatten(const Record& record, bool shows) {
    list_.Clear(shows);
    FieldNode& state = tree_.Message(decoder_.CodecOf(record), "state");
    // A report too large to parse again is compared as one text.
    const std::string_view json = AsText(record.payload);
    Value report = ParseJson(json).value_or(Value::Object({{"report", json}}));
    const Value id = report["id"];
    report.Erase("id");
    list_.path = "id";
    list_.fields.push_back(
        {.bits = EntityIdNamed(id.text()), .sort = Field::Sort::kEntity, .is_subject = true});
    if (shows) list_.shown.push_back({"id", id});
    list_.path.clear();
    Add(state, 0, report);
    return state;
  }

  void Add(FieldNode& node, uint64_t place, const Value& value) {
    if (node.is_ignored) return;
    if (!value.is_array() && !value.is_object()) {
      AddLeaf({node, place}, value);
      return;
    }
    const size_t path_size = list_.path.size();
    for (size_t i = 0; i < value.size(); ++i) {
      const std::string key = value.is_array() ? std::to_string(i) : value.keys()[i];
      const bool is_item = value.is_array() || (&node != keyed_ && !node.item_key.empty());
      FieldNode* inner = is_item ? &node.ItemAt(key) : &tree_.ChildNamedBy(node, key);
      list_.path += is_item ? fmt::format("[{}]", key) : (path_size > 0 ? "." : "") + key;
      const FieldNode* outer = std::exchange(keyed_, is_item ? inner : nullptr);
      Add(*inner, Mix(place, Hash(AsBytes(key))), value.items()[i]);
      keyed_ = outer;
      list_.path.resize(path_size);
    }
  }

  void AddLeaf(FieldList::Leaf leaf, const Value& value) {
    const auto show = [&] { return value; };
    const Meaning meaning = leaf.node.meaning;
    // A report has null for none, so 0 is an id like any other.
    if (meaning == Meaning::kEntityOrZero) leaf.mark = Mark::kRelatedEntity;
    // A second id is the entity's own, unless it lies in a list.
    if (meaning == Meaning::kSecondId && keyed_ == nullptr) leaf.mark = Mark::kEntity;
    const bool may_be_id = meaning != Meaning::kPlain && meaning != Meaning::kKind &&
                           meaning != Meaning::kKeyedList && value.is_string();
    const Result<EntityId> id = may_be_id ? ParseEntity(value.text()) : Fail("it is no id");
    if (id) {
      list_.AddNumbers(leaf, NumbersOf(*id), show);
    } else if (value.kind() == Value::Kind::kReal) {
      list_.AddNumbers(leaf, NumbersOf(value.real()), show);
    } else {
      list_.AddBytes(leaf, AsBytes(ToJson(value)), /*is_uuid=*/false, show);
    }
  }

  RecordDecoder decoder_;
  FieldTree& tree_;
  FieldList list_;
  const FieldNode* keyed_ = nullptr;  // The node whose item is being added, which shares it.
};

}  // namespace

Result<FinalStates> ReplayToEnd(const ProtocolList& protocols, RecordSource& source) {
  Replayer replayer(protocols);
  RecordDecoder codecs(protocols);
  Appearances appearances;
  std::vector<OwnedRecord> closes;
  const auto apply_closes = [&] {
    for (const OwnedRecord& close : closes) replayer.Apply(close.view());
    closes.clear();
  };
  const Status read = ForEachRecord(source, [&](const Record& record) {
    if (record.kind == RecordKind::kClose) {
      if (closes.size() == kClosesHeldBack) apply_closes();
      closes.emplace_back(record);
      return;
    }
    if (record.is_message()) apply_closes();
    replayer.Apply(record);
    const Message* message = replayer.message();
    if (message != nullptr && message->decoded())
      appearances.Add(record, *codecs.CodecOf(record), *message);
  });
  if (!read) return Forward(read);

  FinalStates states{RecordsOf(replayer, appearances)};
  if (Omissions omissions = replayer.omissions(); omissions.is_partial) {
    states.not_applied = std::move(omissions.not_applied);
    states.records.emplace(states.records.begin(), Record{.kind = RecordKind::kGap});
  }
  return states;
}

std::unique_ptr<Splitter> MakeStateSplitter(const ProtocolList& protocols, FieldTree& tree,
                                            bool has_tolerance) {
  return std::make_unique<StateSplitter>(protocols, tree, has_tolerance);
}

}  // namespace wiretape::diff
