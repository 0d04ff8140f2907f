#include "core/bedrock/codec.h"

#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "core/wire/layout.h"

namespace wiretape::bedrock {
namespace {

// Previews have numbers between these, and may differ in ways that nobody has written down.
constexpr std::array kVersions = {685, 686,  712,  729,  748,  766,  776,  786, 800,
                                  818, 819,  827,  844,  859,  860,  898,  924, 944,
                                  975, 1001, 2168, 2169, 2192, 2193, 2208, 2225};
constexpr int kReferenceVersion = 2208;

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
    {Id::kLogin, "Login"},
    {Id::kServerToClientHandshake, "ServerToClientHandshake"},
    {Id::kResourcePacksInfo, "ResourcePacksInfo"},
    {Id::kTransfer, "Transfer"},
    {Id::kSubClientLogin, "SubClientLogin"},
    {Id::kNetworkSettings, "NetworkSettings"},
    {Id::kRequestNetworkSettings, "RequestNetworkSettings"},
});

class BedrockCodec : public Codec {
 public:
  BedrockCodec()
      : Codec({.name = kProtocol,
               .roles = {minecraft::kServerRole, kClientRole},
               .versions = {kVersions.begin(), kVersions.end()},
               .reference_version = kReferenceVersion,
               .varint_header = true,
               .id_mask = kIdMask,
               .signed_entity_ids = true,
               .default_sender = minecraft::kServerRole}) {
    for (size_t i = 0; i < kVersions.size(); ++i) {
      for (const Row& row : kRows) {
        const auto id = static_cast<uint16_t>(row.id);
        if (kVersions[i] >= row.since) catalogs_[i].Add({id, row.name, row.layout, id});
      }
    }
  }

  const Catalog* CatalogFor(Context context) const override {
    static constexpr auto kPlaces = [] {
      std::array<uint8_t, kVersions.back() + 1> places{};
      for (size_t i = 0; i < kVersions.size(); ++i) places[kVersions[i]] = i + 1;
      return places;
    }();
    const auto version = static_cast<size_t>(context.version);
    const size_t place = version < kPlaces.size() ? kPlaces[version] : 0;
    return place > 0 ? &catalogs_[place - 1] : nullptr;
  }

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
  std::array<Catalog, kVersions.size()> catalogs_;
};

}  // namespace

const Codec& GetCodec() {
  static const BedrockCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::bedrock
