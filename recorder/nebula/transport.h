// How Nebula uses LiteNetLib.
#pragma once

#include <cstdint>

#include "recorder/litenetlib/litenetlib.h"

namespace wiretape::nebula {

using litenetlib::ForEachPacket;
using litenetlib::kSequenceCount;
using litenetlib::LitePacket;
using litenetlib::PacketType;
using litenetlib::Part;
using litenetlib::TypeInFirstByte;

// The channel bytes of its two delivery classes.
constexpr uint8_t kSequencedChannel = 1;
constexpr uint8_t kReliableChannel = 6;

}  // namespace wiretape::nebula
