// Reads the recordings of ReplayMod, a mod of the Java client.
//
// A .tmcpr holds the server's packets, each after its time in milliseconds and its length, both as
// big-endian i32. A .mcpr is a zip of that, as recording.tmcpr, and of metaData.json, which has the
// version. The client's packets are left out by design, so their absence is no loss.
#pragma once

#include <memory>

#include "core/io/input.h"
#include "core/record/record_source.h"
#include "recorder/flows/deframer.h"

namespace wiretape::java {

// A .tmcpr has no signature, so this asks whether its first time and length are plausible.
Recognition RecognizeTmcpr(ByteView start);
Recognition RecognizeMcpr(ByteView start);

// The hints give the version where the recording does not. A recording that is cut or damaged
// yields what precedes the fault, and then a record of the damage.
Result<std::unique_ptr<RecordSource>> OpenMcpr(Input input, const TrafficHints& hints);
Result<std::unique_ptr<RecordSource>> OpenTmcpr(Input input, const TrafficHints& hints);

}  // namespace wiretape::java
