#include "recorder/proxy/tap.h"

#include <gmock/gmock.h>

#include <new>
#include <span>
#include <thread>

#include "core/testing/toy_protocol.h"
#include "recorder/live/test_folder.h"

namespace wiretape {
namespace {

// The toy protocol over UDP, whose recogniser runs out of memory on a datagram ff.
const ProtocolList& FailingProtocols() {
  static const Recorder kRecorder = [] {
    Framing framing = ToyFraming(Transport::kUdp);
    framing.recognize = [](std::span<const Piece> pieces, Flow& flow) {
      if (ToHex(pieces.back().bytes) == "ff") throw std::bad_alloc();
      return ToyFraming(Transport::kUdp).recognize(pieces, flow);
    };
    return Recorder{.framing = framing};
  }();
  static const ProtocolList kProtocols = {{.codec = toy::GetCodec(), .recorder = &kRecorder}};
  return kProtocols;
}

TEST(TapTest, AFailureInDecodingIsAGapAndLaterTrafficIsRecorded) {
  const TestFolder folder;
  const auto spool = Spool::Start(FailingProtocols(), {.path = folder.PathOf("t.wtape")}).value();
  {
    Tap tap(FailingProtocols(), {}, *spool);
    Tap::TappedFlow flow{Transport::kUdp, {Address{.port = 2}, Address{.port = 1}}};
    tap.Copy(flow, 0, BytesOf("ff"));
    for (int i = 0; i < 3000 && spool->counts().gaps == 0; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    tap.Copy(flow, 0, BytesOf("aa"));
  }
  ASSERT_TRUE(spool->Close());
  EXPECT_THAT(folder.Read().Events(), testing::ElementsAre("gap", "mid_connection"));
  EXPECT_THAT(folder.Read().Messages(), testing::ElementsAre("aa"));
}

}  // namespace
}  // namespace wiretape
