// libpcap, loaded when a capture starts, so that the program runs where it is not installed.
#pragma once

#include <pcap/pcap.h>

#include <span>

#include "core/base/result.h"

namespace wiretape {

// Each member is the function of that name after "pcap_". The library is never unloaded.
struct PcapLibrary {
  // Takes the first of the files that the system has. The error says what to install.
  static Result<PcapLibrary> Load(std::span<const char* const> files);
  // The same, by the names that distributions give it.
  static Result<PcapLibrary> Load();

  decltype(&pcap_activate) activate;
  decltype(&pcap_close) close;
  decltype(&pcap_compile) compile;
  decltype(&pcap_create) create;
  decltype(&pcap_datalink) datalink;
  decltype(&pcap_freecode) freecode;
  decltype(&pcap_get_selectable_fd) get_selectable_fd;
  decltype(&pcap_get_tstamp_precision) get_tstamp_precision;
  decltype(&pcap_geterr) geterr;
  decltype(&pcap_next_ex) next_ex;
  decltype(&pcap_set_buffer_size) set_buffer_size;
  decltype(&pcap_set_snaplen) set_snaplen;
  decltype(&pcap_set_timeout) set_timeout;
  decltype(&pcap_set_tstamp_precision) set_tstamp_precision;
  decltype(&pcap_setfilter) setfilter;
  decltype(&pcap_setnonblock) setnonblock;
  decltype(&pcap_stats) stats;
  decltype(&pcap_statustostr) statustostr;
};

}  // namespace wiretape
