// Opens whatever the user has: a trace, a capture, a ReplayMod recording or JSON Lines, recognised
// by content.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/input.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "core/trace/trace_file.h"
#include "recorder/flows/deframer.h"

namespace wiretape {

// What the user says about the inputs.
struct TrafficOptions {
  TrafficHints hints;
  std::vector<Buffer> keys;                  // Each is tried on every encrypted link.
  std::string captured_at;                   // For links that do not say.
  Workers* workers = &Workers::OneThread();  // They decompress traces, and must outlive the source.
};

// Whether OpenTraffic would read the input as a trace. It consumes nothing.
bool IsTrace(const ProtocolList& protocols, Input& input);

// Has the list load the schemas that a trace carries near its start, so that they are known before
// it is read. It takes any file.
void LoadFirstSchemas(const ProtocolList& protocols, Input input);

// PlaceOf, for a trace or for a hook's JSON Lines. It takes any file, and consumes nothing.
PartPlace PlaceInRecording(Input& input);

// Reads the inputs as one, in the order given. Captures that follow each other are parts of one
// capture. Those, and the files of one recording, are put in order. An empty file among several,
// such as a crash leaves of a recording's last part, is skipped with a note. An input of no known
// format is an error. `protocols` must outlive the result.
Result<std::unique_ptr<RecordSource>> OpenTraffic(const ProtocolList& protocols,
                                                  std::vector<Input> inputs,
                                                  const TrafficOptions& options);

}  // namespace wiretape
