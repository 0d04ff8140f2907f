// The packets of LiteNetLib 1.2 in hex, built without any of the code under test.
#pragma once

#include <string>
#include <vector>

#include "core/base/random.h"
#include "recorder/network/test_packets.h"

namespace wiretape::litenetlib {

// A whole message on a channel: 6 is Nebula's reliable one, and 1 its sequenced one.
std::string ChanneledPacket(int sequence, const std::string& payload, int channel = 6,
                            int connection = 0);

// One of the `count` fragments of the reliable message `id`.
std::string FragmentPacket(int sequence, int id, size_t index, size_t count,
                           const std::string& payload);

// Acknowledges the reliable packets whose bits are set, by their sequence numbers modulo 64.
std::string AckPacket(int window_start, uint64_t bits);

// The datagrams that carry the messages reliably, from the sequence number `first` on. They are
// fragmented and merged at random.
std::vector<std::string> ReliableDatagrams(const std::vector<std::string>& messages, int first,
                                           Random& random);

}  // namespace wiretape::litenetlib
