// Reading whole files in tests, as the commands do.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "recorder/flows/test_capture.h"
#include "recorder/input/open_traffic.h"

namespace wiretape {

// The content of a file, such as "corpora/keys.txt". It fails the test if there is none.
Buffer FileBytes(const std::string& path);

// Reads the files as one, under the names "file1", "file2" and so on. An error becomes the last
// note, as "error: MESSAGE".
Recorded ReadTraffic(const ProtocolList& protocols, const std::vector<Buffer>& files,
                     const TrafficOptions& options = {});

// The keys of the encrypted captures in corpora/.
std::vector<Buffer> CorpusKeys();

// A little-endian pcap file that has only the packets whose places, from 0, `keep` accepts.
Buffer FilterPcap(const Buffer& pcap, FunctionRef<bool(size_t)> keep);

// The packets of each stream as "PHASE HEX", by "CLIENT_PORT c2s" or "CLIENT_PORT s2c".
using PacketsByStream = std::map<std::string, std::vector<std::string>>;
PacketsByStream StreamsIn(const Recorded& recorded);

// The same, from the list beside a capture of Java or Beta, which its own endpoints wrote.
PacketsByStream StreamsListedIn(const std::string& path);

}  // namespace wiretape
