// Reads the recordings of ReplayMod, a mod of the Java client.
//
// A .tmcpr holds the server's packets, each after its time in milliseconds and its length, both as
// big-endian i32. A .mcpr is a zip of that, as recording.tmcpr, and of metaData.json, which has the
// version. The client's packets are left out by design, so their absence is no loss.
#pragma once

#include <memory>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/io/input.h"
#include "core/record/record_source.h"
#include "recorder/flows/deframer.h"

namespace wiretape::java {

// A .tmcpr has no signature, so this asks whether its first time and length are plausible.
Recognition RecognizeTmcpr(ByteView start);

// Says kYes to any zip. OpenMcpr tells the user if it is some other kind.
Recognition RecognizeMcpr(ByteView start);

// The hints give the version where the recording does not. A recording may have been cut from a
// longer one, so it is taken to start in the phase from which most of its first packets decode. One
// that is cut short or damaged yields what precedes the fault, and then a record of the damage.
Result<std::unique_ptr<RecordSource>> OpenMcpr(Input input, const TrafficHints& hints);
Result<std::unique_ptr<RecordSource>> OpenTmcpr(Input input, const TrafficHints& hints);

}  // namespace wiretape::java
