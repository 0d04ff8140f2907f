// A decoder for one Minecraft Beta packet, as wiretape tests it in process.

#include "replayer/testee/implementation.h"

namespace {

using wiretape::Value;

class MyCodec : public wiretape::Implementation {
  wiretape::Scope scope() const override {
    return {"my codec", {{"beta", {14}, {wiretape::Operation::kDecode}, {"destroy_entity"}, {}}}};
  }

  wiretape::Result<Value> Decode(const wiretape::Dialect& /*dialect*/,
                                 wiretape::ByteView packet) override {
    if (packet.size() != 5) return wiretape::Fail("expected a packet id and 4 bytes");
    uint32_t entity_id = 0;
    for (const uint8_t byte : packet.subspan(1)) entity_id = entity_id << 8 | byte;
    return Value::Object(
        {{"message", "destroy_entity"},
         {"fields", Value::Object({{"entity_id", static_cast<int32_t>(entity_id)}})}});
  }
};

}  // namespace

std::unique_ptr<wiretape::Implementation> wiretape::MakeImplementation() {
  return std::make_unique<MyCodec>();
}
