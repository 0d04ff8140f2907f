// Opens whatever the user has: a trace, a capture, a ReplayMod recording or JSON Lines, recognised
// by content.
#pragma once

#include <memory>
#include <span>

#include "core/io/input.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "recorder/flows/deframer.h"

namespace wiretape {

struct TrafficOptions {
  TrafficHints hints;
  std::vector<Buffer> keys;
  std::string captured_at;  // For links that do not say.
};

// Consumes nothing.
bool IsTrace(const ProtocolList& protocols, Input& input);

// Reads the inputs as one. Captures that follow each other are parts of one capture, and the files
// of one recording are put in order.
Result<std::unique_ptr<RecordSource>> OpenTraffic(const ProtocolList& protocols,
                                                  std::vector<Input> inputs,
                                                  const TrafficOptions& options);

}  // namespace wiretape
