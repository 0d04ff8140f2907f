#include "recorder/recording.h"

#include "core/base/text.h"
#include "core/loaded/schema_file.h"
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

struct OwnedSpool {
  std::unique_ptr<ProtocolList> protocols;
  std::unique_ptr<Spool> spool;
};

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
  SpooledRecording(std::shared_ptr<Spool> spool, const Protocol& protocol, int version,
                   Endpoint node)
      : spool_(std::move(spool)), protocol_(protocol), version_(version), node_(std::move(node)) {}
  ~SpooledRecording() override { std::ignore = spool_->Close(); }

  Result<std::unique_ptr<Connection>> Connect(const Peer& peer) override {
    const Result<Endpoint> other = ParseEndpoint(protocol_.codec, peer.node);
    if (!other) return Forward(other);
    auto link = std::make_shared<Link>();
    link->id = next_link_id_++;
    link->key = std::to_string(link->id);
    link->protocol = protocol_.name();
    link->schema = protocol_.schema;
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
  const Protocol& protocol_;
  int version_;
  Endpoint node_;
  std::atomic<uint32_t> next_link_id_ = 0;
};

}  // namespace

Result<std::unique_ptr<Recording>> Recording::Start(const Options& options) {
  auto protocols = std::make_unique<ProtocolList>(BuiltInProtocols());
  std::string_view name = options.protocol;
  if (!options.schema.empty()) {
    if (Status added = loaded::AddSchemaFile(*protocols, options.schema); !added)
      return Forward(added);
    if (name.empty()) name = protocols->begin()->name();
  }
  const Result<const Protocol*> protocol = protocols->Named(name);
  if (!protocol) return Forward(protocol);
  const Codec::Traits& traits = (*protocol)->codec.traits();
  const int version =
      options.version == 0 && traits.is_loaded ? traits.reference_version : options.version;
  const Result<Endpoint> node = ParseEndpoint((*protocol)->codec, options.node);
  if (!node) return Forward(node);
  Result<std::unique_ptr<Spool>> spool = Spool::Start(
      *protocols, {.path = options.path,
                   .rotation = {options.rotate_bytes, options.rotate_time.count() * kSecond,
                                options.budget_bytes},
                   .keep_secrets = options.keep_secrets});
  if (!spool) return Forward(spool);
  // A connection may keep the spool beyond the recording, and the spool needs the list.
  const auto owned =
      std::make_shared<OwnedSpool>(OwnedSpool{std::move(protocols), std::move(*spool)});
  return std::make_unique<SpooledRecording>(std::shared_ptr<Spool>(owned, owned->spool.get()),
                                            **protocol, version, *node);
}

}  // namespace wiretape
