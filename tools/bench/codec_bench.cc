// Decoding and then encoding, on the inputs that codecs.js gives to the npm libraries.

#include <benchmark/benchmark.h>

#include "core/io/line_reader.h"
#include "core/json_lines/json_lines_reader.h"
#include "core/value/json.h"
#include "protocols/built_in.h"

namespace wiretape {
namespace {

// Over the vectors of one version whose name or message is `wanted`.
void DecodeAndEncode(benchmark::State& state, std::string_view protocol, int version,
                     std::string_view file, std::string_view wanted) {
  std::vector<Buffer> messages;
  LineReader lines(Input::Open(fmt::format("corpora/{}/vectors/{}.jsonl", protocol, file)).value());
  while (const auto line = lines.Next().value()) {
    const Value vector = ParseJson(*line).value();
    if (vector["protocol"].integer() == version &&
        (vector["name"].text() == wanted || vector["message"].text() == wanted)) {
      messages.push_back(FromHex(vector["hex"].text()).value());
    }
  }
  const Codec& codec = *BuiltInProtocols().FindCodec(protocol);
  Arena arena;
  ByteWriter out;
  for ([[maybe_unused]] auto pass : state) {
    for (const Buffer& bytes : messages) {
      arena.Reset();
      out.Clear();
      codec.Encode({version}, codec.Decode({version}, bytes, arena), out);
      benchmark::DoNotOptimize(out.size());
    }
  }
  if (messages.empty() || !Equal(out.bytes(), messages.back()))
    state.SkipWithError("the bytes did not come back");
  state.SetItemsProcessed(state.iterations() * std::ssize(messages));
}

// Over all the packets of the JSON Lines that WIRETAPE_BENCH_RECORDING names.
void DecodeAndEncodeRecording(benchmark::State& state) {
  const char* path = std::getenv("WIRETAPE_BENCH_RECORDING");
  if (path == nullptr) return state.SkipWithError("WIRETAPE_BENCH_RECORDING is not set");
  JsonLinesReader reader(BuiltInProtocols(), Input::Open(path).value(), {});
  const std::vector<OwnedRecord> owned = ReadAll(reader).value();
  std::vector<std::pair<Context, ByteView>> packets;
  packets.reserve(owned.size());
  for (const OwnedRecord& record : owned)
    packets.emplace_back(record.view().context(), record.view().payload);

  const Codec& codec = *BuiltInProtocols().FindCodec("java");
  Arena arena;
  ByteWriter out;
  for ([[maybe_unused]] auto pass : state) {
    for (const auto& [context, bytes] : packets) {
      arena.Reset();
      out.Clear();
      codec.Encode(context, codec.Decode(context, bytes, arena), out);
      if (out.size() != bytes.size()) return state.SkipWithError("the bytes did not come back");
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(packets));
}

BENCHMARK(DecodeAndEncodeRecording)->Name("DecodeAndEncode/java_recording");
BENCHMARK_CAPTURE(DecodeAndEncode, add_actor, "bedrock", 2193, "bench", "bench-add-actor");
BENCHMARK_CAPTURE(DecodeAndEncode, set_data_flags, "bedrock", 2193, "bench",
                  "bench-set-data-flags");
BENCHMARK_CAPTURE(DecodeAndEncode, set_data_small, "bedrock", 2193, "bench",
                  "bench-set-data-small");
BENCHMARK_CAPTURE(DecodeAndEncode, java_metadata, "java", 775, "library-encoded",
                  "entity_metadata");

}  // namespace
}  // namespace wiretape
