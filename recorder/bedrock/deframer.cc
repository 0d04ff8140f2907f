// Hands the batches in RakNet's connections to a BatchReader.

#include <memory>
#include <optional>

#include "core/bedrock/codec.h"
#include "core/record/record.h"
#include "recorder/bedrock/batch_reader.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/raknet/connection_deframer.h"

namespace wiretape::bedrock {
namespace {

constexpr uint16_t kUsualPort = 19132;

class BedrockDeframer : public raknet::ConnectionDeframer {
 public:
  explicit BedrockDeframer(Flow& flow) : ConnectionDeframer(flow, "Bedrock") {}

  void Flush() override {
    ConnectionDeframer::Flush();
    if (batches_) batches_->Flush();
  }

  size_t held_bytes() const override {
    return ConnectionDeframer::held_bytes() + (batches_ ? batches_->held_bytes() : 0);
  }

 private:
  int GuessServer() const override { return flow_.GuessServer(kUsualPort); }

  void OpenLink(RecordKind how, int server) override {
    batches_.emplace(flow_, server, /*from_start=*/how == RecordKind::kOpen);
    flow_.OpenClientLink(kProtocol, how, server);
  }

  bool IsGameMessage(uint8_t id) const override { return id == kBatch; }

  // The game sends every batch reliably and in order.
  void OnRecord(Record record) override {
    record.delivery = Delivery::kReliable;
    batches_->Add(record);
  }

  std::optional<BatchReader> batches_;
};

}  // namespace

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) {
  return std::make_unique<BedrockDeframer>(flow);
}

}  // namespace wiretape::bedrock
