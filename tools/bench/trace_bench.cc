// Trace writing and scanning beside the plain alternative, and checking beside scanning.

#include <benchmark/benchmark.h>
#include <zstd.h>

#include "conformance/check/checker.h"
#include "core/trace/trace_reader.h"
#include "core/trace/trace_writer.h"
#include "protocols/built_in.h"
#include "simulator/simulator.h"

namespace wiretape {
namespace {

constexpr int64_t kRecords = 500'000;

// Simulated traffic.
const std::vector<OwnedRecord>& Traffic() {
  static const std::vector<OwnedRecord> kTraffic =
      ReadAll(*nebula::Simulate({.workers = 4,
                                 .clients = 50,
                                 .entities = 400,
                                 .duration_ns = INT64_MAX,
                                 .most_records = kRecords})
                   .value())
          .value();
  return kTraffic;
}

Buffer WriteTrace() {
  MemorySink sink;
  TraceWriter writer(sink);
  for (const OwnedRecord& record : Traffic()) writer.Write(record.view()).value();
  writer.Finish().value();
  return std::move(sink.bytes);
}

// Rows of (u64 time, u32 link, u32 length, bytes), through zstd level 3 in blocks of 1 MiB.
std::vector<Buffer> WriteRowLog() {
  std::vector<Buffer> blocks;
  ByteWriter rows;
  Buffer packed(ZSTD_compressBound(2 * kMiB));
  ZSTD_CCtx* context = ZSTD_createCCtx();
  for (const OwnedRecord& owned : Traffic()) {
    const Record record = owned.view();
    rows.Write(record.time_ns);
    rows.Write(record.link->id << 1 | record.sender);
    rows.Write(static_cast<uint32_t>(record.payload.size()));
    rows.Append(record.payload);
    if (rows.size() < kMiB && &owned != &Traffic().back()) continue;
    const size_t size = ZSTD_compressCCtx(context, packed.data(), packed.size(),
                                          rows.bytes().data(), rows.size(), 3);
    blocks.push_back(ToBuffer(ByteView(packed).first(size)));
    rows.Clear();
  }
  ZSTD_freeCCtx(context);
  return blocks;
}

void TraceWrite(benchmark::State& state) {
  Traffic();
  for ([[maybe_unused]] auto pass : state)
    state.counters["bytes"] = static_cast<double>(WriteTrace().size());
  state.SetItemsProcessed(state.iterations() * kRecords);
}

void RowLogWrite(benchmark::State& state) {
  Traffic();
  for ([[maybe_unused]] auto pass : state) {
    state.counters["bytes"] = 0;
    for (const Buffer& block : WriteRowLog())
      state.counters["bytes"] += static_cast<double>(block.size());
  }
  state.SetItemsProcessed(state.iterations() * kRecords);
}

// The row log is read where it lies, so the copy is not counted.
Input Untimed(benchmark::State& state, const Buffer& trace) {
  state.PauseTiming();
  Input input = Input::FromBytes("trace", trace);
  state.ResumeTiming();
  return input;
}

void TraceScan(benchmark::State& state) {
  const Buffer trace = WriteTrace();
  for ([[maybe_unused]] auto pass : state) {
    TraceReader reader(Untimed(state, trace));
    ForEachRecord(reader, [](const Record& record) {
      benchmark::DoNotOptimize(record.payload.size());
    }).value();
  }
  state.SetItemsProcessed(state.iterations() * kRecords);
}

void RowLogScan(benchmark::State& state) {
  const std::vector<Buffer> blocks = WriteRowLog();
  Buffer rows(2 * kMiB);
  for ([[maybe_unused]] auto pass : state) {
    for (const Buffer& block : blocks) {
      ByteReader in(ByteView(rows).first(
          ZSTD_decompress(rows.data(), rows.size(), block.data(), block.size())));
      while (in.Take(12).size() == 12)
        benchmark::DoNotOptimize(in.Take(in.Read<uint32_t>()).size());
    }
  }
  state.SetItemsProcessed(state.iterations() * kRecords);
}

void TraceCheck(benchmark::State& state) {
  const Buffer trace = WriteTrace();
  Workers workers(2);
  for ([[maybe_unused]] auto pass : state) {
    TraceReader reader(Untimed(state, trace), workers);
    benchmark::DoNotOptimize(Check(BuiltInProtocols(), reader, {}, workers)->verdict());
  }
  state.SetItemsProcessed(state.iterations() * kRecords);
}

BENCHMARK(TraceWrite)->Unit(benchmark::kMillisecond);
BENCHMARK(RowLogWrite)->Unit(benchmark::kMillisecond);
BENCHMARK(TraceScan)->Unit(benchmark::kMillisecond);
BENCHMARK(RowLogScan)->Unit(benchmark::kMillisecond);
BENCHMARK(TraceCheck)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace wiretape

BENCHMARK_MAIN();
