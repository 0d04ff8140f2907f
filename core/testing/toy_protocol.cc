#include "core/testing/toy_protocol.h"

#include <array>
#include <cstdint>
#include <string_view>

#include "core/wire/codings.h"
#include "core/wire/layout_of.h"

namespace wiretape::toy {
namespace {

constexpr int kOnlyVersion = 1;
constexpr String<Fixed<uint8_t>> kText;
constexpr auto kId = MarkAs<Mark::kEntity>(Fixed<uint32_t>());
constexpr auto kTitleFields = std::to_array<std::string_view>({"name"});

struct Login {
  std::string_view user;
  std::string_view password;
};

template <typename Io>
void Describe(Io& io, Login& m) {
  io.Field("user", kText, m.user);
  io.Field("password", MarkAs<Mark::kSecret>(kText), m.password);
}

struct Spawn {
  uint32_t id = 0;
  std::string_view name;
};

template <typename Io>
void Describe(Io& io, Spawn& m) {
  io.Field("id", kId, m.id);
  io.Field("name", kText, m.name);
}

struct Move {
  uint32_t id = 0;
  int16_t x = 0;
  uint32_t target = 0;
};

template <typename Io>
void Describe(Io& io, Move& m) {
  io.Field("id", kId, m.id);
  io.Field("x", Fixed<int16_t>(), m.x);
  io.Field("target", MarkAs<Mark::kRelatedEntity>(Fixed<uint32_t>()), m.target);
}

struct Remove {
  uint32_t id = 0;
};

template <typename Io>
void Describe(Io& io, Remove& m) {
  io.Field("id", kId, m.id);
}

class ToyCodec : public Codec {
 public:
  ToyCodec()
      : Codec({.name = "toy",
               .roles = {"server", kClientRole},
               .versions = {kOnlyVersion},
               .reference_version = kOnlyVersion,
               .default_sender = "server",
               .no_entity = 0,
               .title_fields = kTitleFields}) {
    catalog_.Add({.id = 1,
                  .name = "Login",
                  .layout = &kLayoutOf<Login>,
                  .holds_secrets = true,
                  .mark = MessageMark::kHello});
    catalog_.Add(
        {.id = 2, .name = "Spawn", .layout = &kLayoutOf<Spawn>, .mark = MessageMark::kSpawn});
    catalog_.Add({.id = 3, .name = "Move", .layout = &kLayoutOf<Move>});
    catalog_.Add(
        {.id = 4, .name = "Remove", .layout = &kLayoutOf<Remove>, .mark = MessageMark::kRemove});
  }

  const Catalog* CatalogFor(Context context) const override {
    return context.version == kOnlyVersion ? &catalog_ : nullptr;
  }

 private:
  Catalog catalog_;
};

}  // namespace

const Codec& GetCodec() {
  static const ToyCodec kCodec;
  return kCodec;
}

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec()}};
  return kProtocols;
}

}  // namespace wiretape::toy
