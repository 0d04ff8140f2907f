#include "conformance/minecraft/suite/suite_parts.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <string>
#include <vector>

#include "conformance/suite/bundled_vectors.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape::minecraft {
namespace {

// Coordinates, speeds and angles: the integer fields of which the games take any value.
constexpr auto kQuantities =
    std::to_array<std::string_view>({"x", "y", "z", "dx", "dy", "dz", "d_x", "d_y", "d_z", "vx",
                                     "vy", "vz", "pitch", "yaw", "head_pitch", "head_yaw"});

// Those of old positions, of new deltas, of two sorts of velocity, and of angles.
constexpr std::array kUnits = {1.0 / 32, 1.0 / 4096, 1.0 / 8000, 1.0 / 128, 360.0 / 256};

// What the converter adds to keep bytes that its source does not describe, and a shield's one
// number.
constexpr auto kCatchAlls = std::to_array<std::string_view>({"unread", "partial", "blocking_tick"});

// Its items and particles may be on trust.
constexpr auto kJavaPartlyOnTrust = std::to_array<std::string_view>({"entity_metadata"});

// The user data of a Bedrock item is no NBT and two empty lists.
constexpr GeneratorHints kHints{.quantities = kQuantities,
                                .parsed_blob = "user_data",
                                .parsed_blob_value = "00000000000000000000",
                                .catch_alls = kCatchAlls};

// Neither game's source is public, so it is never known whether the game itself fails a case.
constexpr Grade kUnconfirmed =
    Recommended(OwnResult::kUnknown, "what the game does with it is unconfirmed");
constexpr Grade kDisputed =
    Recommended(OwnResult::kUnknown, "libraries disagree on how it is written");
constexpr Grade kOtherVersion =
    Recommended(OwnResult::kUnknown, "nothing is promised across versions");

std::string Replaced(std::string_view text, char placeholder, int64_t id) {
  return Join(Split(text, placeholder), std::to_string(id));
}

// Adds a case in which a client receives these lines. Each is a message's name, a space, and its
// fields for JsonLiteral. "@" and "&" stand for the ids of two entities, which are drawn from the
// seed.
void AddStateCase(CaseBuilder& builder, std::string_view name,
                  std::initializer_list<std::string> lines, Grade grade = kRequired) {
  const int64_t id = builder.RandomFor(name).Between(100, 1 << 20);
  std::vector<LinkEvent> events;
  for (const std::string& line : lines) {
    const size_t space = std::min(line.find(' '), line.size());
    const std::string fields = Replaced(Replaced(line.substr(space), '@', id), '&', id + 1);
    const Value content = Value::Object(
        {{"message", line.substr(0, space)}, {"fields", JsonLiteral("{" + fields + "}")}});
    events.push_back({.peer = "server:s", .content = content});
  }
  builder.AddStateCase(name, "client:c", events, grade);
}

// Adds required cases about one message from the server, unless this version lacks a part of it.
void AddMessage(CaseBuilder& builder, std::string_view name, std::string_view message,
                std::string_view fields) {
  const Value content =
      Value::Object({{"message", message}, {"fields", JsonLiteral(fmt::format("{{{}}}", fields))}});
  const Result<Buffer> bytes = builder.codec().EncodeFields({builder.version()}, content);
  if (bytes) builder.AddBytes("generated", name, /*from_client=*/false, *bytes, kRequired);
}

// Adds the first vector of each message from each other version. Nothing is promised across
// versions, so these only say whether a testee fails where we do.
void AddOtherVersions(CaseBuilder& builder) {
  std::set<std::pair<int64_t, std::string>> taken;
  for (const Value& vector : VectorsOf(builder.codec().name())) {
    const int64_t writer = vector["protocol"].integer();
    const std::string& message = vector["message"].text();
    if (writer == builder.version() || !builder.IsInScope(message)) continue;
    const bool is_first = taken.emplace(writer, message).second;
    if (!is_first) continue;
    builder.AddBytes("compat", fmt::format("from-{}/{}", writer, vector["name"].text()),
                     /*from_client=*/false, FromHex(vector["hex"].text()).value(), kOtherVersion);
  }
}

// What the game does with these is unconfirmed.
Grade GradeVector(const Value& vector) {
  constexpr auto kOddVectors = std::to_array<std::string_view>(
      {"type-bytes-differ", "trailing-byte", "overlong-varint", "bool-2", "signalling-nan",
       "nan-payload", "invalid-utf8", "nbt-root-name", "nbt-numeric-names", "duplicate-key"});
  return std::ranges::count(kOddVectors, std::string_view(vector["name"].text())) > 0 ? kUnconfirmed
                                                                                      : kRequired;
}

Grade GradeBedrock(const Inspection& message, Context /*context*/, Operation /*operation*/,
                   Value& fields) {
  fields.Erase("rest");  // The bytes after the part of a message that is laid out.
  // Libraries disagree on how these NBT types are written.
  const std::string json = ToJson(fields);
  const bool disputed = json.contains("\"int_array\"") || json.contains("\"long_array\"");
  // Only the start of StartGame is laid out, and a player's last field may be optional.
  const std::string_view name = message.type->name;
  const bool unsure = name == "SetPassengerOfBlock" || name == "StartGame" ||
                      (name == "AddPlayer" && message.problem.path == "platform");
  if (disputed) return kDisputed;
  return unsure ? kUnconfirmed : kRequired;
}

Grade GradeJavaAndBeta(const Inspection& message, Context /*context*/, Operation /*operation*/,
                       Value& fields) {
  // A packed velocity's value is computed, and only its wire form is compared.
  Value* velocity = fields.Find("velocity");
  if (velocity != nullptr && velocity->is_object()) velocity->Erase("value");
  // What the game makes of each of these is unconfirmed.
  const bool negative_data = fields["object_data"].integer() < 0 && fields["head_pitch"].is_null();
  const bool lacks_registries =
      fields.Find("dimension_codec") != nullptr && fields["dimension_codec"].is_null();
  return negative_data || lacks_registries || message.type->name == "player_input" ? kUnconfirmed
                                                                                   : kRequired;
}

void AddBedrock(CaseBuilder& builder) {
  AddOtherVersions(builder);
  const std::string start = "StartGame 'unique_id':-1,'runtime_id':1,'position':[0,70,0]";
  // The unique ids are negative, so that they cannot be mistaken for the runtime ids.
  const std::string first = R"(AddActor 'unique_id':-@, 'runtime_id':@, 'position':[1,2,3], 'data':[
      {'key':7, 'type':'short', 'value':300},
      {'key':4, 'type':'string', 'value':'a'}])";
  const std::string second = "AddActor 'unique_id':-&,'runtime_id':&";
  const std::string seat = "SetActorLink 'link':{'vehicle_id':-@,'rider_id':-&,'type':1}";
  constexpr int kWithoutDeltaFlags = 2168;
  const std::string delta = builder.version() < kWithoutDeltaFlags ? "'flags':2," : "";
  const std::string new_data = R"(SetActorData 'runtime_id':@, 'data':[
      {'key':7, 'type':'short', 'value':5},
      {'key':2, 'type':'int', 'value':-9}])";
  AddStateCase(builder, "data-is-merged", {start, first, new_data});
  AddStateCase(builder, "moves-are-absolute",
               {first, "MoveActorDelta " + delta + "'runtime_id':@,'y':9",
                "MoveActorAbsolute 'runtime_id':@,'position':[4,5,6]"});
  AddStateCase(builder, "removal-is-by-unique-id",
               {first, "RemoveActor 'unique_id':@", "RemoveActor 'unique_id':-@",
                "SetActorData 'runtime_id':@", first});
  AddStateCase(builder, "respawn-replaces", {first, "AddActor 'unique_id':-@,'runtime_id':@"});
  AddStateCase(builder, "riding",
               {first, second, seat, "SetActorLink 'link':{'vehicle_id':-@,'rider_id':-&,'type':0}",
                seat, "RemoveActor 'unique_id':-@", first});
  AddStateCase(builder, "link-before-its-vehicle",
               {second + ",'links':[{'vehicle_id':-@,'rider_id':-&,'type':2}]", first},
               kUnconfirmed);
  AddStateCase(builder, "dimension-change",
               {start, first, second, seat, "ChangeDimension 'dimension':1,'position':[0,70,0]"});
}

void AddJava(CaseBuilder& builder) {
  constexpr int kWithFixedPointPositions = 47;  // It also seats riders with attach_entity.
  constexpr int kWithWorldNames = 735;
  constexpr int kWithSingleRemovals = 755;
  constexpr int kWithWorldState = 766;
  constexpr int kCheckedAgainstTheGame = 769;
  AddOtherVersions(builder);
  AddMessage(builder, "long-beyond-a-double", "entity_metadata",
             "'entity_id':1,'metadata':[{'index':18,'type':'long','value':'9007199254740993'}]");
  const int version = builder.version();
  const std::string seed = "'hashed_seed':'9007199254740993'";
  AddMessage(builder, "seed-beyond-a-double", "respawn",
             version < kWithWorldState ? seed : "'world_state':{" + seed + "}");
  if (version == kCheckedAgainstTheGame) {
    // An entity_metadata whose wolf variant is spelt out, where most name one from the registry.
    builder.AddBytes("vector", "inline-wolf-variant", /*from_client=*/false,
                     FromHex("5d01011700016101620163000164ff").value(), kRequired);
  }
  // How the game's client applies packets was checked only for 1.21.2 to 1.21.4.
  const Grade grade = version == kCheckedAgainstTheGame ? kRequired : kUnconfirmed;
  const auto world = [&](int number) {
    if (version < kWithWorldNames) return fmt::format("'dimension':{}", number);
    return version < kWithWorldState ? fmt::format("'world_name':'w{}'", number)
                                     : fmt::format("'world_state':{{'name':'w{}'}}", number);
  };
  const std::string login = "login 'entity_id':1," + world(0);
  const std::string first = version == kWithFixedPointPositions
                                ? "spawn_entity 'entity_id':@,'x':33"
                                : "spawn_entity 'entity_id':@,'x':1.00011,'y':2.00011";
  const std::string second = "spawn_entity 'entity_id':&";
  const std::string seat = version == kWithFixedPointPositions
                               ? "attach_entity 'entity_id':&,'vehicle_id':@"
                               : "set_passengers 'entity_id':@,'passengers':[&]";
  const std::string unseat = version == kWithFixedPointPositions
                                 ? "attach_entity 'entity_id':&,'vehicle_id':-1"
                                 : "set_passengers 'entity_id':@";
  const auto set = [](std::string_view id, int index, int value) {
    return fmt::format(
        "entity_metadata 'entity_id':{},'metadata':[{{'index':{},'type':'byte','value':{}}}]", id,
        index, value);
  };
  AddStateCase(builder, "metadata-is-merged",
               {first, set("@", 0, 2), set("@", 9, 3), set("@", 0, 4), set("&", 0, 5)});
  const std::string removed = version == kWithSingleRemovals ? "@" : "@,&";
  AddStateCase(
      builder, "removal",
      {first, second, "entity_destroy 'entity_ids':[" + removed + "]", set("@", 0, 2), first});
  AddStateCase(builder, "riding",
               {first, second, seat, unseat, seat, "entity_destroy 'entity_ids':[@]", first},
               grade);
  AddStateCase(builder, "relative-move",
               {first, "rel_entity_move 'entity_id':@,'d_x':-7",
                "entity_teleport 'entity_id':@,'x':64", "rel_entity_move 'entity_id':@,'d_x':3"},
               grade);
  AddStateCase(
      builder, "world-change",
      {login, first, set("1", 0, 2), "respawn " + world(0), "respawn " + world(1), first, login},
      grade);
  AddStateCase(builder, "respawn-replaces", {first, set("@", 0, 2), first}, kUnconfirmed);
}

void AddBeta(CaseBuilder& builder) {
  AddMessage(builder, "title-beyond-ascii", "open_window",
             "'window_id':1,'title':'Kühler 名','slots':27");
  const std::string mob = R"(spawn_mob 'entity_id':@, 'x':33, 'y':2048, 'metadata':[
      {'index':0, 'type':'byte', 'value':1},
      {'index':16, 'type':'byte', 'value':2}])";
  AddStateCase(
      builder, "metadata-is-merged",
      {mob, "entity_metadata 'entity_id':@,'metadata':[{'index':0,'type':'byte','value':4}]"});
  AddStateCase(builder, "moves",
               {mob, "entity_move 'entity_id':@,'dx':-7", "entity_move_look 'entity_id':@,'dz':3",
                "entity_teleport 'entity_id':@,'x':640"});
  AddStateCase(builder, "removal",
               {mob, "destroy_entity 'entity_id':@", "entity_move 'entity_id':@,'dx':1", mob});
  AddStateCase(builder, "dimension-change",
               {"login 'entity_id':1", mob, "respawn 'dimension':0", "respawn 'dimension':-1"},
               kUnconfirmed);

  // The vectors of the ride are those whose names start with their place in it.
  std::vector<LinkEvent> ride;
  for (const Value& vector : VectorsOf(builder.codec().name())) {
    if (std::isdigit(vector["name"].text()[0]) != 0)
      ride.push_back(
          {.received = vector["dir"].text() == "s2c", .peer = "server:s", .content = vector});
  }
  builder.AddStateCase("minecart-ride", "client:c", ride);
}

}  // namespace

constinit const SuitePart kBedrockSuitePart = {
    .grade = GradeBedrock,
    .grade_vector = GradeVector,
    .add_cases = AddBedrock,
    .reads_any_value = false,
    .hints = kHints,
    .units = kUnits,
    .partly_laid_out = "StartGame",
};

constinit const SuitePart kJavaSuitePart = {
    .grade = GradeJavaAndBeta,
    .grade_vector = GradeVector,
    .add_cases = AddJava,
    .reads_any_value = false,
    .hints = kHints,
    .units = kUnits,
    .partly_on_trust = kJavaPartlyOnTrust,
};

constinit const SuitePart kBetaSuitePart = {
    .grade = GradeJavaAndBeta,
    .grade_vector = GradeVector,
    .add_cases = AddBeta,
    .reads_any_value = false,
    .hints = kHints,
    .units = kUnits,
};

}  // namespace wiretape::minecraft
