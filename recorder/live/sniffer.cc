// Passive capture. The kernel's buffer stands between the network and the deframers.

#include <poll.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/record/record.h"
#include "core/record/undated_loss.h"
#include "recorder/flows/packet_pipeline.h"
#include "recorder/live/clock.h"
#include "recorder/live/feed.h"
#include "recorder/live/pcap_library.h"

namespace wiretape {
namespace {

constexpr int kWholePacket = 262'144;
constexpr int kKernelBufferBytes = 32 * kMiB;
constexpr int kKernelDelayMs = 50;  // The longest that it keeps a packet to fill a block.
constexpr int kPacketsAtOnce = 1024;
constexpr uint32_t kRawIpLinkType = 101;

using Handle = std::unique_ptr<pcap_t, void (*)(pcap_t*)>;

// libpcap's number for raw IP varies by system, and is not the one that files use.
uint32_t LinkTypeOf(const PcapLibrary& pcap, pcap_t* handle) {
  const int type = pcap.datalink(handle);
  return type == DLT_RAW ? kRawIpLinkType : type;
}

class Sniffer : public Feed {
 public:
  Sniffer(const ProtocolList& protocols, const PcapLibrary& pcap, Handle handle,
          std::string interface, const TrafficHints& hints)
      : pcap_(pcap),
        handle_(std::move(handle)),
        interface_(std::move(interface)),
        link_type_(LinkTypeOf(pcap, handle_.get())),
        tick_ns_(pcap_.get_tstamp_precision(handle_.get()) == PCAP_TSTAMP_PRECISION_NANO ? 1
                                                                                         : 1000),
        pipeline_(protocols, hints, kLiveNamingPatience) {}

  std::string place() const override { return interface_; }

  Status Run(Spool& spool, int stop) override {
    Status status;
    // After the stop, reading goes on until this time, as the kernel may still hold older packets.
    std::optional<int64_t> last_ns;
    while (status && pipeline_.queue().now_ns() < last_ns.value_or(INT64_MAX)) {
      std::array<pollfd, 2> waits = {
          {{last_ns ? -1 : stop, POLLIN}, {pcap_.get_selectable_fd(handle_.get()), POLLIN}}};
      poll(waits.data(), waits.size(), kPollInterval.count());
      if (waits[0].revents != 0) last_ns = WallClockNs() + 4 * kMillisecond * kKernelDelayMs;
      status = ReadPackets(spool);
      Drain(spool);
    }
    RecordKernelDrops(spool);
    pipeline_.Finish();
    Drain(spool);
    for (const std::string& note : pipeline_.Notes()) spool.notices().Post(note);
    return status;
  }

 private:
  Status ReadPackets(Spool& spool) {
    RecordKernelDrops(spool);
    for (int i = 0; i < kPacketsAtOnce; ++i) {
      pcap_pkthdr* header = nullptr;
      const uint8_t* bytes = nullptr;
      const int code = pcap_.next_ex(handle_.get(), &header, &bytes);
      if (code < 0) return Fail("{}: {}", interface_, pcap_.geterr(handle_.get()));
      const bool none_waiting = code == 0;
      const int64_t time_ns = none_waiting
                                  ? WallClockNs()
                                  : header->ts.tv_sec * kSecond + header->ts.tv_usec * tick_ns_;
      pipeline_.queue().SetTime(time_ns);
      if (drops_until_ns_ && time_ns > *drops_until_ns_) {
        drops_until_ns_.reset();
        pipeline_.AddLoss(RecordKind::kGap,
                          fmt::format("the packets that the kernel dropped came {}", kBeforeThis));
      }
      if (none_waiting) break;
      pipeline_.Add({.time_ns = time_ns,
                     .link_type = link_type_,
                     .bytes = {bytes, header->caplen},
                     .wire_size = header->len});
    }
    return {};
  }

  // The kernel drops the newest packets while older ones still wait to be read. So the loss lies
  // somewhere between this record and the first packet after this moment, and both get a gap.
  void RecordKernelDrops(Spool& spool) {
    pcap_stat stats{};
    if (pcap_.stats(handle_.get(), &stats) != 0 || stats.ps_drop == drops_) return;
    const unsigned fresh = stats.ps_drop - drops_;
    drops_ = stats.ps_drop;
    drops_until_ns_ = WallClockNs();
    pipeline_.AddLoss(RecordKind::kGap, "the kernel dropped " + Count(fresh, "packet"));
    spool.CountDropped(fresh);
    spool.notices().Post("the kernel is dropping packets; a narrower --filter may help");
  }

  void Drain(Spool& spool) {
    while (const Record* record = pipeline_.queue().Pop()) spool.Add(*record);
  }

  PcapLibrary pcap_;
  Handle handle_;
  std::string interface_;
  uint32_t link_type_;
  int64_t tick_ns_;
  PacketPipeline pipeline_;
  unsigned drops_ = 0;
  std::optional<int64_t> drops_until_ns_;
};

std::string WhyNotActivated(const PcapLibrary& pcap, pcap_t* handle, int code) {
  if (code == PCAP_ERROR_PERM_DENIED) return "that needs root, or CAP_NET_RAW";
  if (code == PCAP_ERROR) return Printable(pcap.geterr(handle));
  return pcap.statustostr(code);
}

Status SetFilter(const PcapLibrary& pcap, pcap_t* handle, const std::string& filter) {
  bpf_program program{};
  const bool set = pcap.compile(handle, &program, filter.c_str(), 1, PCAP_NETMASK_UNKNOWN) == 0 &&
                   pcap.setfilter(handle, &program) == 0;
  pcap.freecode(&program);
  if (!set) return Fail("the filter {}: {}", Quoted(filter), Printable(pcap.geterr(handle)));
  return {};
}

}  // namespace

Result<std::unique_ptr<Feed>> OpenSniffer(const ProtocolList& protocols,
                                          const std::string& interface, const std::string& filter,
                                          const TrafficHints& hints) {
  const std::string name = Printable(interface);
  const Result<PcapLibrary> loaded = PcapLibrary::Load();
  if (!loaded) return Fail("{}: cannot capture: {}", name, loaded.error().message);
  const PcapLibrary& pcap = *loaded;
  std::array<char, PCAP_ERRBUF_SIZE> error{};
  Handle handle(pcap.create(interface.c_str(), error.data()), pcap.close);
  if (handle == nullptr) return Fail("{}: cannot capture: {}", name, Printable(error.data()));
  pcap.set_snaplen(handle.get(), kWholePacket);
  pcap.set_buffer_size(handle.get(), kKernelBufferBytes);
  pcap.set_timeout(handle.get(), kKernelDelayMs);
  pcap.set_tstamp_precision(handle.get(), PCAP_TSTAMP_PRECISION_NANO);
  if (const int code = pcap.activate(handle.get()); code < 0) {
    return Fail("{}: cannot capture: {}", name, WhyNotActivated(pcap, handle.get(), code));
  }
  if (Status set = SetFilter(pcap, handle.get(), filter); !set) return Forward(set);
  if (pcap.setnonblock(handle.get(), 1, error.data()) != 0)
    return Fail("{}: cannot capture: {}", name, Printable(error.data()));
  return std::make_unique<Sniffer>(protocols, pcap, std::move(handle), name, hints);
}

}  // namespace wiretape
