#include "core/bedrock/codec.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/base/embedded_file.h"
#include "core/bedrock/meanings.h"
#include "core/bedrock/players.h"
#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "core/minecraft/traits.h"
#include "core/wire/layout_of.h"

namespace wiretape {
std::span<const EmbeddedFile> BedrockLayouts();
}

namespace wiretape::bedrock {
namespace {

// Only their entity packets are known. Other previews may differ in ways that nobody has written
// down.
constexpr std::array kPreviews = {2192, 2208};
constexpr int kReferenceVersion = 2208;

// In a version that minecraft-data adds, the entity packets are on trust until someone has looked.
constexpr int kNewestCheckedVersion = 2225;

struct Row {
  Id id;
  std::string_view name;
  const Layout* layout = nullptr;
  MessageMark mark = MessageMark::kNone;
  int since = 0;
};

constexpr auto kRows = std::to_array<Row>({
    {Id::kStartGame, "StartGame", &kLayoutOf<StartGame>, MessageMark::kJoin},
    {Id::kAddPlayer, "AddPlayer", &kLayoutOf<AddPlayer>, MessageMark::kSpawn},
    {Id::kAddActor, "AddActor", &kLayoutOf<AddActor>, MessageMark::kSpawn},
    {Id::kRemoveActor, "RemoveActor", &kLayoutOf<RemoveActor>, MessageMark::kRemove},
    {Id::kAddItemActor, "AddItemActor", &kLayoutOf<AddItemActor>, MessageMark::kSpawn},
    {Id::kTakeItemActor, "TakeItemActor", &kLayoutOf<TakeItemActor>},
    {Id::kMoveActorAbsolute, "MoveActorAbsolute", &kLayoutOf<MoveActorAbsolute>},
    {Id::kMovePlayer, "MovePlayer", &kLayoutOf<MovePlayer>},
    {Id::kAddPainting, "AddPainting", &kLayoutOf<AddPainting>, MessageMark::kSpawn},
    {Id::kUpdateAttributes, "UpdateAttributes", &kLayoutOf<UpdateAttributes>},
    {Id::kSetActorData, "SetActorData", &kLayoutOf<SetActorData>},
    {Id::kSetActorMotion, "SetActorMotion", &kLayoutOf<SetActorMotion>},
    {Id::kSetActorLink, "SetActorLink", &kLayoutOf<SetActorLink>, MessageMark::kAttach},
    {Id::kChangeDimension, "ChangeDimension", &kLayoutOf<ChangeDimension>, MessageMark::kJoin},
    {Id::kMoveActorDelta, "MoveActorDelta", &kLayoutOf<MoveActorDelta>},
    {Id::kSetPassengerOfBlock, "SetPassengerOfBlock", &kLayoutOf<SetPassengerOfBlock>,
     MessageMark::kNone, kWithBlockSeats},
    // The schema has these, so they are only names in a preview.
    {Id::kLogin, "Login"},
    {Id::kServerToClientHandshake, "ServerToClientHandshake"},
    {Id::kResourcePacksInfo, "ResourcePacksInfo"},
    {Id::kTransfer, "Transfer"},
    {Id::kSubClientLogin, "SubClientLogin"},
    {Id::kNetworkSettings, "NetworkSettings"},
    {Id::kRequestNetworkSettings, "RequestNetworkSettings"},
});

// NBT as items carry it: like Java's, but little-endian.
struct LittleNbtDialect {
  using Short = Fixed<int16_t>;
  using Int = Fixed<int32_t>;
  using Long = Fixed<int64_t>;
  using Float = Fixed<float>;
  using Double = Fixed<double>;
  using Text = String<Fixed<uint16_t>>;
  static constexpr Mark kMarkOfWideNumbers = Mark::kNone;
};

constexpr minecraft::NbtCoding<NetworkNbtDialect> kNetworkNbtCoding;
constexpr minecraft::NbtCoding<LittleNbtDialect> kLittleNbtCoding;
constexpr auto kNetworkNbt = schema::NativeOf<minecraft::Nbt, kNetworkNbtCoding>("network_nbt");
constexpr auto kLittleNbt = schema::NativeOf<minecraft::Nbt, kLittleNbtCoding>("little_nbt");
constexpr std::array kNatives = {&kNetworkNbt, &kLittleNbt};

std::vector<int> Versions() {
  std::vector<int> versions =
      schema::SchemaCodec::VersionsIn(BedrockLayouts(), "generated_versions.wire");
  versions.insert(versions.end(), kPreviews.begin(), kPreviews.end());
  std::ranges::sort(versions);
  return versions;
}

template <typename Packet>
EntityAlias IdsOf(const Message& message) {
  const Packet& packet = message.As<Packet>();
  return {.id = packet.runtime_id, .alias = static_cast<EntityId>(packet.unique_id)};
}

class BedrockCodec : public schema::SchemaCodec {
 public:
  BedrockCodec()
      : SchemaCodec({.name = kProtocol,
                     .roles = {minecraft::kServerRole, kClientRole},
                     .versions = Versions(),
                     .reference_version = kReferenceVersion,
                     .varint_header = true,
                     .id_mask = kIdMask,
                     .signed_entity_ids = true,
                     .default_sender = minecraft::kServerRole,
                     .no_entity = minecraft::kNoEntity,
                     .title_fields = minecraft::kTitleFields,
                     .meanings = kMeanings},
                    {BedrockLayouts(), "bedrock.wire", kNatives}) {}

  std::optional<EntityAlias> AliasIn(const Message& message) const override {
    switch (IdInHeader(message.header)) {
      case Id::kStartGame:
        return IdsOf<StartGame>(message);
      case Id::kAddActor:
        return IdsOf<AddActor>(message);
      case Id::kAddItemActor:
        return IdsOf<AddItemActor>(message);
      case Id::kAddPainting:
        return IdsOf<AddPainting>(message);
      case Id::kAddPlayer:
        return IdsOf<AddPlayer>(message);
      default:
        return std::nullopt;
    }
  }

  void ForEachPlayer(Context context, const Message& unit, PlayerVisitor visit) const override {
    ForEachPlayerIn(*this, context, unit, visit);
  }

 private:
  void Describe(Context /*context*/, schema::Binder& /*fields*/, MessageType& type) const override {
    type.kind = static_cast<int>(type.id);
    type.is_peripheral = true;
    type.has_late_layout = true;
    if (static_cast<Id>(type.id) == Id::kLogin) type.bytes_never_blanked = kLoginVersionBytes;
  }

  void Complete(int version, Catalog& catalog) const override {
    catalog.has_every_entity_id = true;
    for (const Row& row : kRows) {
      const auto id = static_cast<uint16_t>(row.id);
      if (version < row.since || catalog.Find(id) != nullptr) continue;
      catalog.Add({.id = id,
                   .name = row.name,
                   .layout = row.layout,
                   .kind = id,
                   .is_peripheral = row.layout == nullptr,
                   .is_on_trust = version > kNewestCheckedVersion,
                   .mark = row.mark});
    }
  }
};

}  // namespace

const schema::SchemaCodec& GetCodec() {
  static const BedrockCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::bedrock
