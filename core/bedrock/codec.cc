#include "core/bedrock/codec.h"

#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "core/wire/layout.h"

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
  int since = 0;
};

constexpr auto kRows = std::to_array<Row>({
    {Id::kStartGame, "StartGame", &kLayoutOf<StartGame>},
    {Id::kAddPlayer, "AddPlayer", &kLayoutOf<AddPlayer>},
    {Id::kAddActor, "AddActor", &kLayoutOf<AddActor>},
    {Id::kRemoveActor, "RemoveActor", &kLayoutOf<RemoveActor>},
    {Id::kAddItemActor, "AddItemActor", &kLayoutOf<AddItemActor>},
    {Id::kTakeItemActor, "TakeItemActor", &kLayoutOf<TakeItemActor>},
    {Id::kMoveActorAbsolute, "MoveActorAbsolute", &kLayoutOf<MoveActorAbsolute>},
    {Id::kMovePlayer, "MovePlayer", &kLayoutOf<MovePlayer>},
    {Id::kAddPainting, "AddPainting", &kLayoutOf<AddPainting>},
    {Id::kUpdateAttributes, "UpdateAttributes", &kLayoutOf<UpdateAttributes>},
    {Id::kSetActorData, "SetActorData", &kLayoutOf<SetActorData>},
    {Id::kSetActorMotion, "SetActorMotion", &kLayoutOf<SetActorMotion>},
    {Id::kSetActorLink, "SetActorLink", &kLayoutOf<SetActorLink>},
    {Id::kChangeDimension, "ChangeDimension", &kLayoutOf<ChangeDimension>},
    {Id::kMoveActorDelta, "MoveActorDelta", &kLayoutOf<MoveActorDelta>},
    {Id::kSetPassengerOfBlock, "SetPassengerOfBlock", &kLayoutOf<SetPassengerOfBlock>,
     kWithBlockSeats},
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
                     .default_sender = minecraft::kServerRole},
                    {BedrockLayouts(), "bedrock.wire", kNatives}) {}

  std::optional<std::array<EntityId, 2>> AliasesIn(const Message& message) const override {
    switch (IdInHeader(message.header)) {
      case Id::kStartGame:
      case Id::kAddActor:
      case Id::kAddItemActor:
      case Id::kAddPainting:
        return std::array{message.entities[0], message.entities[1]};
      case Id::kAddPlayer:
        return std::array{message.entities[1], message.entities[0]};
      default:
        return std::nullopt;
    }
  }

 private:
  void Describe(Context /*context*/, schema::Binder& /*fields*/, MessageType& type) const override {
    type.kind = static_cast<int>(type.id);
    type.is_peripheral = true;
    type.has_late_layout = true;
    if (static_cast<Id>(type.id) == Id::kLogin) type.bytes_never_blanked = kLoginVersionBytes;
  }

  void Complete(int version, Catalog& catalog) const override {
    for (const Row& row : kRows) {
      const auto id = static_cast<uint16_t>(row.id);
      if (version < row.since || catalog.Find(id) != nullptr) continue;
      catalog.Add({.id = id,
                   .name = row.name,
                   .layout = row.layout,
                   .kind = id,
                   .is_peripheral = row.layout == nullptr,
                   .is_on_trust = version > kNewestCheckedVersion});
    }
  }
};

}  // namespace

const schema::SchemaCodec& GetCodec() {
  static const BedrockCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::bedrock
