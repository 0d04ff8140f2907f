// Nebula's messages in LiteNetLib's connections.

#include <memory>
#include <optional>

#include "core/record/record.h"
#include "recorder/litenetlib/connection_deframer.h"
#include "recorder/nebula/joined_packets.h"
#include "recorder/nebula/link_namer.h"
#include "recorder/nebula/recorder.h"

namespace wiretape::nebula {
namespace {

class NebulaDeframer : public litenetlib::ConnectionDeframer {
 public:
  explicit NebulaDeframer(Flow& flow) : ConnectionDeframer(flow, "Nebula") {}

 private:
  void OpenLink(RecordKind how, int dialer) override {
    namer_.emplace(flow_.OpenLink(kProtocol, how, dialer), flow_.queue());
  }

  void OnRecord(Record record) override {
    if (record.is_message()) {
      namer_->Observe(record.sender, record.payload);
      if (IsEncrypted(record.payload)) record.kind = RecordKind::kEncrypted;
    }
    flow_.EmitAt(record.time_ns, record);
  }

  bool ForEachPacketOf(const Piece& piece, PacketVisitor visit) override {
    const int stated = has_link() ? flow_.link().link().version : 0;
    return ForEachPacketIn(piece, stated != 0 ? stated : flow_.expected_version(), visit);
  }

  bool UsesChannel(uint8_t channel) const override {
    return channel == kReliableChannel || channel == kSequencedChannel;
  }
  bool UsesUnreliablePackets() const override { return false; }

  std::optional<HelloNamer> namer_;
};

}  // namespace

std::unique_ptr<Deframer> MakeDeframer(Flow& flow) {
  return std::make_unique<NebulaDeframer>(flow);
}

}  // namespace wiretape::nebula
