#include "recorder/loaded/recorder.h"

#include <optional>
#include <utility>

#include "recorder/loaded/framings.h"
#include "recorder/loaded/link_namer.h"

namespace wiretape::loaded {
namespace {

constexpr Recorder kWithoutFraming = {.make_namer = MakeNamer};

constexpr Recorder kOverTcp = {
    .framing = Framing{Transport::kTcp, RecognizeStream, MakeStreamDeframer},
    .make_namer = MakeNamer};

constexpr Recorder kOverUdp = {
    .framing = Framing{Transport::kUdp, RecognizeDatagrams, MakeDatagramDeframer},
    .make_namer = MakeNamer,
    .usual_delivery = [](ByteView /*message*/) { return Delivery::kSequenced; }};

constexpr Recorder kOverLiteNetLib = {
    .framing = Framing{Transport::kUdp, RecognizeLiteNetLib, MakeLiteNetLibDeframer},
    .make_namer = MakeNamer};

constexpr Recorder kOverRakNet = {
    .framing = Framing{Transport::kUdp, RecognizeRakNet, MakeRakNetDeframer},
    .make_namer = MakeNamer};

}  // namespace

const Recorder& RecorderFor(const LoadedCodec& codec) {
  const std::optional<schema::FramingSyntax>& framing = codec.declarations().framing;
  if (!framing) return kWithoutFraming;
  switch (framing->kind) {
    case schema::FramingSyntax::Kind::kTcp:
      return kOverTcp;
    case schema::FramingSyntax::Kind::kUdp:
      return kOverUdp;
    case schema::FramingSyntax::Kind::kLiteNetLib:
      return kOverLiteNetLib;
    case schema::FramingSyntax::Kind::kRakNet:
      return kOverRakNet;
  }
  std::unreachable();
}

}  // namespace wiretape::loaded
