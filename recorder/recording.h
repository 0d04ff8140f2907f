// Records a server's messages from inside it, before encryption and after decryption.
//
//   auto recording = wiretape::Recording::Start(
//       {.path = "worker1.wtape", .protocol = "nebula", .version = 25, .node = "worker:1"});
//   auto gateway = (*recording)->Connect({"gateway:g0"});
//   (*gateway)->Sent(bytes);
//   (*gateway)->Received(other_bytes, wiretape::Recording::Channel::kSequenced);
//
// Every method may be called from any thread. Only Start and Stop touch the disk; the others copy
// into a bounded buffer, and what does not fit becomes a gap in the trace.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "core/base/result.h"

namespace wiretape {

class Recording {
 public:
  struct Options {
    std::string path;
    std::string protocol;  // "nebula", "bedrock", "java" or "beta".
    int version = 0;       // Of the protocol.
    std::string node;      // This process, as "ROLE:NAME".

    // As the flags of `wiretape record`. 0 is no limit.
    uint64_t rotate_bytes = 0;
    std::chrono::seconds rotate_time{0};
    uint64_t budget_bytes = 0;
    bool keep_secrets = false;

    // The path of a .wire file, which the trace then carries. For a protocol of your own,
    // `protocol` may be left out, and `version` for the newest.
    std::string schema;
  };

  enum class Channel : uint8_t {
    kReliable,
    kSequenced,
    // Java Edition's phases before play. Credentials are found by them.
    kHandshaking,
    kStatus,
    kLogin,
    kConfiguration,
  };

  // One link. Destroying it records that the link closed. It may outlive the recording.
  class Connection {
   public:
    virtual ~Connection() = default;

    // Each takes one whole message, with its id.
    void Sent(std::span<const uint8_t> message, Channel channel = Channel::kReliable) {
      Add(true, message, channel);
    }
    void Received(std::span<const uint8_t> message, Channel channel = Channel::kReliable) {
      Add(false, message, channel);
    }

   private:
    virtual void Add(bool sent, std::span<const uint8_t> message, Channel channel) = 0;
  };

  struct Peer {
    std::string node;        // "ROLE:NAME".
    int version = 0;         // If it is not the recording's.
    bool under_way = false;  // Whether messages have passed already.
  };

  static Result<std::unique_ptr<Recording>> Start(const Options& options);

  // Stops, if that has not been done.
  virtual ~Recording() = default;

  // Fails only if the peer's role is not one of the protocol's, or its name is over 1,000 bytes.
  virtual Result<std::unique_ptr<Connection>> Connect(const Peer& peer) = 0;

  // How many records have been lost so far to a slow or full disk.
  virtual uint64_t dropped() const = 0;

  // Writes what is buffered, and the index. Later messages are ignored.
  virtual Status Stop() = 0;
};

}  // namespace wiretape
