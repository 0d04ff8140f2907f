// The four framings that a schema can name. Each pair is a Framing, for the flow's own codec.
#pragma once

#include <memory>
#include <span>

#include "recorder/flows/deframer.h"

namespace wiretape::loaded {

// After a hole or a broken length, a stream is kept raw until a segment starts with a message.
Recognition RecognizeStream(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeStreamDeframer(Flow& flow);

// Each datagram is a message, and is kSequenced. A link counts as opened if it starts with a hello.
Recognition RecognizeDatagrams(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeDatagramDeframer(Flow& flow);

// The magic bytes are sought in the connect request.
Recognition RecognizeLiteNetLib(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeLiteNetLibDeframer(Flow& flow);

// A message starts with the byte by which RakNet tells it from its own.
Recognition RecognizeRakNet(std::span<const Piece> pieces, Flow& flow);
std::unique_ptr<Deframer> MakeRakNetDeframer(Flow& flow);

}  // namespace wiretape::loaded
