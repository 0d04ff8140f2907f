// A run that is renumbered, retimed and reinterleaved is the same, and one changed field in it is
// found alone. The edits go through JSON by the fields' names, so they share nothing with the
// marks.

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "conformance/diff/java_runs.h"
#include "core/base/random.h"
#include "core/value/json.h"
#include "simulator/simulator.h"

namespace wiretape::diff {
namespace {

struct EditedMessage {
  OwnedRecord original;
  Value content;                 // As Codec::EncodeFields takes it.
  std::set<std::string> topics;  // What it must keep its order with.
};

struct Vocabulary {
  std::set<std::string> entity_ids;
  std::set<std::string> other_ids;
  std::set<std::string> times;
  std::set<std::string> changeable;  // Fields that may have any small value.
};

void ForEachLeaf(Value& value, const std::string& name,
                 const std::function<void(const std::string&, Value&)>& visit) {
  if (!value.is_array() && !value.is_object()) {
    visit(name, value);
    return;
  }
  const bool is_carrier = value["kind"].text() == "dynamic";
  for (size_t i = 0; i < value.size(); ++i) {
    const std::string& inner = value.is_object() ? value.keys()[i] : name;
    ForEachLeaf(value.items()[i], is_carrier && inner == "id" ? "net_id" : inner, visit);
  }
}

class Disguise {
 public:
  Disguise(std::span<const OwnedRecord> records, Vocabulary words, uint64_t seed)
      : words_(std::move(words)), random_(seed) {
    for (const OwnedRecord& each : records) {
      const Record record = each.view();
      if (!record.is_message()) continue;
      const Inspection whole = CodecOf(record).Inspect(record.context(), record.payload);
      for (const Inspection& unit : whole.parts.empty() ? std::vector{whole} : whole.parts) {
        EditedMessage& message = messages_.emplace_back(EditedMessage{
            each, Value::Object({{"message", unit.type->name}, {"fields", unit.fields}})});
        Renumber(message);
      }
    }
    Reinterleave();
  }

  // Returns the message's place, and the field's name.
  std::pair<size_t, std::string> ChangeOneField() {
    while (true) {
      const size_t place = random_.Below(messages_.size());
      std::vector<std::pair<std::string, Value*>> leaves;
      ForEachLeaf(messages_[place].content, "", [&](const std::string& name, Value& leaf) {
        if (words_.changeable.contains(name) && leaf.is_number()) leaves.emplace_back(name, &leaf);
      });
      if (leaves.empty()) continue;
      const auto& [name, leaf] = random_.Pick(leaves);
      const Buffer before = BytesOf(messages_[place]);
      *leaf =
          leaf->kind() == Value::Kind::kReal ? Value(leaf->real() + 1) : Value(leaf->integer() ^ 1);
      // A field that is only computed from others is not on the wire.
      if (BytesOf(messages_[place]) != before) return {place, name};
    }
  }

  std::vector<OwnedRecord> Records() {
    std::map<uint32_t, std::shared_ptr<Link>> links;
    std::vector<OwnedRecord> records;
    int64_t now_ns = 0;
    for (const EditedMessage& message : messages_) {
      Record record = message.original.view();
      std::shared_ptr<Link>& link = links[record.link->id];
      if (link == nullptr) link = Renamed(*record.link, links.size());
      const Buffer bytes = BytesOf(message);
      now_ns += random_.Between(0, kSecond);
      record.number = records.size();
      record.time_ns = now_ns;
      record.link = link.get();
      record.payload = bytes;
      records.emplace_back(record);
    }
    return records;
  }

 private:
  static const Codec& CodecOf(const Record& record) {
    return *TestedProtocols().FindCodec(record.link->protocol);
  }

  static Buffer BytesOf(const EditedMessage& message) {
    const Record record = message.original.view();
    return CodecOf(record).EncodeFields(record.context(), message.content).value();
  }

  std::shared_ptr<Link> Renamed(const Link& original, size_t id) {
    auto link = std::make_shared<Link>(original);
    link->id = id;
    for (Endpoint& end : link->ends) {
      if (end.role == kClientRole) end.name = fmt::format("127.0.0.1:{}", random_.Below(65536));
    }
    return link;
  }

  void Renumber(EditedMessage& message) {
    const uint32_t link = message.original.view().link->id;
    ForEachLeaf(message.content, "", [&](const std::string& name, Value& leaf) {
      const std::string old = leaf.is_string() ? leaf.text() : std::to_string(leaf.integer());
      if (words_.times.contains(name)) leaf = random_.Below(100);
      const bool is_entity = words_.entity_ids.contains(name);
      if (old == "0" || !(is_entity || words_.other_ids.contains(name))) return;
      if (is_entity) message.topics.insert(fmt::format("{} {}", link, old));
      const auto fresh = (random_.Below(1 << 12) << 16) + new_ids_.size() + 1;
      const uint64_t id = new_ids_.try_emplace(old, fresh).first->second;
      leaf = name.ends_with("uuid") ? Value(fmt::format("{:032x}", id)) : Value(id);
    });
    if (message.topics.empty())
      message.topics.insert(fmt::format("{} {}", link, message.content["message"].text()));
    for (const char* key : {"client_id", "call_id"}) {
      const Value& player_or_call = message.content["fields"][key];
      if (!player_or_call.is_null())
        message.topics.insert(fmt::format("{} {} {}", link, key, ToJson(player_or_call)));
    }
  }

  // Each message is put off by up to 200 places, but never overtakes one of a topic of its own.
  void Reinterleave() {
    std::map<std::string, uint64_t> latest;
    std::multimap<uint64_t, EditedMessage> by_new_place;
    for (size_t i = 0; i < messages_.size(); ++i) {
      uint64_t place = i + random_.Below(200);
      for (const std::string& topic : messages_[i].topics) place = std::max(place, latest[topic]);
      for (const std::string& topic : messages_[i].topics) latest[topic] = place;
      by_new_place.emplace(place, std::move(messages_[i]));
    }
    messages_.clear();
    for (auto& [place, message] : by_new_place) messages_.push_back(std::move(message));
  }

  Vocabulary words_;
  Random random_;
  std::vector<EditedMessage> messages_;
  std::map<std::string, uint64_t> new_ids_;
};

void ExpectOnlyTheChangeIsFound(std::span<const OwnedRecord> run, const Vocabulary& words,
                                uint64_t seed) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  const auto compare = [&](const std::vector<OwnedRecord>& other) {
    VectorSource first(run);
    VectorSource second(other);
    return Compare(TestedProtocols(), first, second).value();
  };
  Disguise disguise(run, words, seed);
  const Comparison same = compare(disguise.Records());
  ASSERT_THAT(GroupsOf(same), testing::IsEmpty());
  EXPECT_EQ(same.verdict(), Verdict::kSame);

  const auto [place, name] = disguise.ChangeOneField();
  const Comparison changed = compare(disguise.Records());
  EXPECT_THAT(GroupsOf(changed), testing::ElementsAre(testing::ContainsRegex(fmt::format(
                                     R"(^field .*\.{}(\[\])? x1 at [0-9]+/{}$)", name, place))));
  EXPECT_EQ(changed.verdict(), Verdict::kDifferent);
}

// Three clients, each with mobs that come, move, ride one another and go.
void ActOut(JavaRun& run, Random& random) {
  std::map<std::string, std::vector<int>> live;
  for (int step = 1; step <= 600; ++step) {
    run.client = fmt::format("client:{}", random.Below(3));
    std::vector<int>& ids = live[run.client];
    const uint64_t choice = ids.size() < 2 ? 0 : random.Below(12);
    const int id = ids.empty() ? 0 : random.Pick(ids);
    const auto small = static_cast<int>(random.Between(-3, 3));
    if (choice == 0) {
      const int type = random.OneIn(2) ? JavaRun::kPig : JavaRun::kZombie;
      run.Spawn(step, type, static_cast<double>(random.Below(100'000)));
      ids.push_back(step);
    } else if (choice == 1) {
      run.Seat(id, random.Pick(ids));
    } else if (choice == 2 && random.OneIn(2)) {
      run.Remove(std::to_string(id));
      std::erase(ids, id);
    } else if (choice <= 4) {
      run.Set(id, fmt::format("{{'index':9,'type':'float','value':{}}}", small));
    } else if (choice == 5) {
      run.Add("update_health", fmt::format("{{'food':{}}}", small + 3));
    } else {
      run.Move(id, small);
    }
  }
}

TEST(DiffPropertyTest, HoldsForJava) {
  const Vocabulary words{.entity_ids = {"entity_id", "entity_ids", "passengers"},
                         .other_ids = {"object_uuid"},
                         .changeable = {"x", "yaw", "d_x", "d_y", "value", "food"}};
  for (uint64_t seed = 1; seed <= 30; ++seed) {
    Random random(seed);
    JavaRun run;
    ActOut(run, random);
    ExpectOnlyTheChangeIsFound(run.records(), words, seed);
  }
}

TEST(DiffPropertyTest, HoldsForASimulatedMesh) {
  const Vocabulary words{
      .entity_ids = {"net_id", "entity_id", "pawn_net_id"},
      .other_ids = {"client_id", "owner_client_id", "driver_client_id", "members", "observers"},
      .times = {"tick", "server_tick", "last_input_tick", "incarnation"},
      .changeable = {"epoch", "new_epoch", "method_hash", "view_seq"}};
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    const int version = seed % 2 == 0 ? 25 : 33;
    const auto simulation =
        nebula::Simulate({.seed = seed, .version = version, .most_records = 1500});
    ExpectOnlyTheChangeIsFound(ReadAll(**simulation).value(), words, seed);
  }
}

}  // namespace
}  // namespace wiretape::diff
