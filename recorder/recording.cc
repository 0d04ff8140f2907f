#include "recorder/recording.h"

#include "core/base/text.h"
#include "core/protocol/endpoint_label.h"
#include "protocols/built_in.h"
#include "recorder/live/clock.h"
#include "recorder/live/spool.h"

namespace wiretape {
namespace {

using Channel = Recording::Channel;

Phase PhaseOf(Channel channel) {
  switch (channel) {
    case Channel::kHandshaking:
      return Phase::kHandshaking;
    case Channel::kStatus:
      return Phase::kStatus;
    case Channel::kLogin:
      return Phase::kLogin;
    case Channel::kConfiguration:
      return Phase::kConfiguration;
    default:
      return Phase::kPlay;
  }
}

// End 0 of its link is this process.
class SpooledConnection : public Recording::Connection {
 public:
  SpooledConnection(std::shared_ptr<Spool> spool, std::shared_ptr<const Link> link,
                    RecordKind start)
      : spool_(std::move(spool)), link_(std::move(link)) {
    AddEvent(start);
  }
  ~SpooledConnection() override { AddEvent(RecordKind::kClose); }

 private:
  void AddEvent(RecordKind kind) {
    spool_->Add({.time_ns = WallClockNs(), .link = link_.get(), .kind = kind});
  }

  void Add(bool sent, ByteView message, Channel channel) override {
    spool_->Add(
        {.time_ns = WallClockNs(),
         .link = link_.get(),
         .sender = static_cast<uint8_t>(sent ? 0 : 1),
         .delivery = channel == Channel::kSequenced ? Delivery::kSequenced : Delivery::kReliable,
         .phase = PhaseOf(channel),
         .payload = message});
  }

  std::shared_ptr<Spool> spool_;
  std::shared_ptr<const Link> link_;
};

class SpooledRecording : public Recording {
 public:
  SpooledRecording(std::shared_ptr<Spool> spool, const Codec& codec, int version, Endpoint node)
      : spool_(std::move(spool)), codec_(codec), version_(version), node_(std::move(node)) {}
  ~SpooledRecording() override { std::ignore = spool_->Close(); }

  Result<std::unique_ptr<Connection>> Connect(const Peer& peer) override {
    const Result<Endpoint> other = ParseEndpoint(codec_, peer.node);
    if (!other) return Forward(other);
    auto link = std::make_shared<Link>();
    link->id = next_link_id_++;
    link->key = std::to_string(link->id);
    link->protocol = codec_.name();
    link->version = peer.version != 0 ? peer.version : version_;
    link->ends = {node_, *other};
    link->captured_at = node_.Label();
    return std::make_unique<SpooledConnection>(
        spool_, std::move(link), peer.under_way ? RecordKind::kMidConnection : RecordKind::kOpen);
  }

  uint64_t dropped() const override { return spool_->counts().dropped; }
  Status Stop() override { return spool_->Close(); }

 private:
  std::shared_ptr<Spool> spool_;
  const Codec& codec_;
  int version_;
  Endpoint node_;
  std::atomic<uint32_t> next_link_id_ = 0;
};

}  // namespace

Result<std::unique_ptr<Recording>> Recording::Start(const Options& options) {
  const Result<const Protocol*> protocol = BuiltInProtocols().Named(options.protocol);
  if (!protocol) return Forward(protocol);
  const Codec& codec = (*protocol)->codec;
  const Result<Endpoint> node = ParseEndpoint(codec, options.node);
  if (!node) return Forward(node);
  Result<std::unique_ptr<Spool>> spool = Spool::Start(
      BuiltInProtocols(), {.path = options.path,
                           .rotation = {options.rotate_bytes, options.rotate_time.count() * kSecond,
                                        options.budget_bytes},
                           .keep_secrets = options.keep_secrets});
  if (!spool) return Forward(spool);
  return std::make_unique<SpooledRecording>(std::move(*spool), codec, options.version, *node);
}

}  // namespace wiretape
