#include "recorder/input/test_traffic.h"

#include <gtest/gtest.h>

#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/io/decompress.h"
#include "core/io/input.h"
#include "core/record/record.h"
#include "core/testing/vectors.h"

namespace wiretape {

Buffer FileBytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

Recorded ReadTraffic(const ProtocolList& protocols, const std::vector<Buffer>& files,
                     const TrafficOptions& options) {
  std::vector<Input> inputs;
  inputs.reserve(files.size());
  for (const Buffer& file : files) {
    inputs.push_back(
        Decompressed(Input::FromBytes(fmt::format("file{}", inputs.size() + 1), file)));
  }
  const auto source = OpenTraffic(protocols, std::move(inputs), options);
  if (!source) return {.notes = {"error: " + source.error().message}};
  Recorded recorded;
  const Status read =
      ForEachRecord(**source, [&](const Record& record) { recorded.records.emplace_back(record); });
  recorded.notes = (*source)->Notes();
  if (!read) recorded.notes.push_back("error: " + read.error().message);
  return recorded;
}

std::vector<Buffer> CorpusKeys() {
  const Buffer file = FileBytes("corpora/keys.txt");
  std::vector<Buffer> keys;
  for (const std::string_view line : Split(AsText(file), '\n')) {
    if (!line.empty() && !line.starts_with('#')) keys.push_back(BytesOf(line));
  }
  return keys;
}

Buffer FilterPcap(const Buffer& pcap, FunctionRef<bool(size_t)> keep) {
  constexpr size_t kFileHeaderSize = 24;
  constexpr size_t kPacketHeaderSize = 16;
  constexpr size_t kCapturedSizeAt = 8;
  Buffer kept = ToBuffer(ByteView(pcap).first(kFileHeaderSize));
  ByteView rest = ByteView(pcap).subspan(kFileHeaderSize);
  for (size_t place = 0; !rest.empty(); ++place) {
    const size_t size = kPacketHeaderSize + Load<uint32_t>(&rest[kCapturedSizeAt]);
    if (keep(place)) Append(kept, rest.first(size));
    rest = rest.subspan(size);
  }
  return kept;
}

PacketsByStream StreamsIn(const Recorded& recorded) {
  PacketsByStream streams;
  for (const OwnedRecord& owned : recorded.records) {
    const Record record = owned.view();
    if (!record.is_message()) continue;
    const bool from_client = record.from().role == "client";
    const std::string& client = from_client ? record.from().address : record.to().address;
    const std::string stream =
        client.substr(client.rfind(':') + 1) + (from_client ? " c2s" : " s2c");
    streams[stream].push_back(fmt::format("{} {}", Name(record.phase), ToHex(record.payload)));
  }
  return streams;
}

PacketsByStream StreamsListedIn(const std::string& path) {
  PacketsByStream streams;
  for (const Value& line : ReadJsonLines(path)) {
    const std::string phase = line["state"].is_null() ? "play" : line["state"].text();
    const std::string stream = fmt::format("{} {}", line["conn"].integer(), line["dir"].text());
    streams[stream].push_back(phase + " " + line["hex"].text());
  }
  return streams;
}

}  // namespace wiretape
