#include "recorder/live/pcap_library.h"

#include <dlfcn.h>

#include <array>
#include <string>
#include <vector>

#include "core/base/text.h"

namespace wiretape {
namespace {

Result<PcapLibrary> FindFunctions(void* library, const char* file) {
  Status status;
  const auto find = [&]<typename Function>(const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr && status) status = Fail("{} has no function {}", file, name);
  };
  PcapLibrary pcap{};
  find("pcap_activate", pcap.activate);
  find("pcap_close", pcap.close);
  find("pcap_compile", pcap.compile);
  find("pcap_create", pcap.create);
  find("pcap_datalink", pcap.datalink);
  find("pcap_freecode", pcap.freecode);
  find("pcap_get_selectable_fd", pcap.get_selectable_fd);
  find("pcap_get_tstamp_precision", pcap.get_tstamp_precision);
  find("pcap_geterr", pcap.geterr);
  find("pcap_next_ex", pcap.next_ex);
  find("pcap_set_buffer_size", pcap.set_buffer_size);
  find("pcap_set_snaplen", pcap.set_snaplen);
  find("pcap_set_timeout", pcap.set_timeout);
  find("pcap_set_tstamp_precision", pcap.set_tstamp_precision);
  find("pcap_setfilter", pcap.setfilter);
  find("pcap_setnonblock", pcap.setnonblock);
  find("pcap_stats", pcap.stats);
  find("pcap_statustostr", pcap.statustostr);
  if (!status) return Forward(status);
  return pcap;
}

}  // namespace

Result<PcapLibrary> PcapLibrary::Load(std::span<const char* const> files) {
  std::vector<std::string> causes;
  for (const char* file : files) {
    if (void* library = dlopen(file, RTLD_NOW | RTLD_LOCAL)) return FindFunctions(library, file);
    causes.push_back(Printable(dlerror()));
  }
  return Fail("that needs libpcap, which Debian has as libpcap0.8 ({})", Join(causes, "; "));
}

Result<PcapLibrary> PcapLibrary::Load() {
  // Debian keeps an older number than everyone else.
  static constexpr std::array kFiles = {"libpcap.so.0.8", "libpcap.so.1"};
  return Load(kFiles);
}

}  // namespace wiretape
