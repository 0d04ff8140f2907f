#include "core/beta/codec.h"

#include <deque>
#include <span>

#include "core/base/embedded_file.h"
#include "core/beta/meanings.h"
#include "core/beta/packet_fields.h"
#include "core/minecraft/natives.h"
#include "core/minecraft/nbt.h"
#include "core/minecraft/traits.h"
#include "core/value/value.h"

namespace wiretape {
std::span<const EmbeddedFile> BetaLayouts();
}

namespace wiretape::beta {
namespace {

MessageMark MarkOfPacket(Id id) {
  switch (id) {
    case Id::kLogin:
    case Id::kRespawn:
      return MessageMark::kJoin;
    case Id::kSpawnPlayer:
    case Id::kSpawnItem:
    case Id::kSpawnObject:
    case Id::kSpawnMob:
    case Id::kSpawnPainting:
      return MessageMark::kSpawn;
    case Id::kAttachEntity:
      return MessageMark::kAttach;
    case Id::kDestroyEntity:
      return MessageMark::kRemove;
    default:
      return MessageMark::kNone;
  }
}

class BetaCodec : public schema::SchemaCodec {
 public:
  BetaCodec()
      : SchemaCodec({.name = kProtocol,
                     .roles = {minecraft::kServerRole, kClientRole},
                     .versions = {kOnlyVersion},
                     .reference_version = kOnlyVersion,
                     .signed_entity_ids = true,
                     .default_sender = minecraft::kServerRole,
                     .no_entity = minecraft::kNoEntity,
                     .title_fields = minecraft::kTitleFields,
                     .meanings = kMeanings},
                    {BetaLayouts(), "beta.wire", minecraft::JavaAndBetaNatives()}) {}

  void ForEachPlayer(Context context, const Message& unit, PlayerVisitor visit) const override {
    const bool is_about_client = unit.name() == "handshake" || unit.name() == "login";
    if (!is_about_client && unit.name() != "spawn_player") return;
    PlayerMention player{.ids = {Inspect(context, unit.bytes).fields["username"].text()},
                         .entity = unit.subject()};
    if (is_about_client) player.id_on_link = PlayerMention::kClient;
    visit(player);
  }

 private:
  void Describe(Context context, schema::Binder& fields, MessageType& type) const override {
    type.kind = static_cast<int>(type.id);
    type.mark = MarkOfPacket(static_cast<Id>(type.id));
    type.handles =
        &handles_.emplace_back(BindPacket(static_cast<Id>(type.id), context.from_client, fields));
  }

  mutable std::deque<PacketFields> handles_;
};

}  // namespace

const schema::SchemaCodec& GetCodec() {
  static const BetaCodec kCodec;
  return kCodec;
}

}  // namespace wiretape::beta
