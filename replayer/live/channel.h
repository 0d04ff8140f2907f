// Our end of one live connection. All that passes over it becomes records.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/codec/codec.h"
#include "core/io/descriptor.h"
#include "core/record/record.h"
#include "core/value/value.h"
#include "replayer/live/live_part.h"

namespace wiretape {

// Why a connection ended.
struct Ending {
  enum Cause : uint8_t {
    kFinished,      // We had done all that we came for.
    kAnswered,      // It served only to ask for the server's status.
    kStopped,       // By a signal.
    kDisconnected,  // The peer kicked us, or closed it.
    kUnable,        // The peer was silent, or wanted what we cannot give.
  };

  Cause cause;
  std::string words;  // Such as "the server closed the connection". Safe to print.
  int version = 0;    // For kAnswered, the version that the server gave.
};

// Sending never blocks and never fails: what cannot be done sets the ending.
class Channel {
 public:
  // `link` gives the protocol and the version. Its ends are filled in from the socket.
  Channel(const Codec& codec, const LivePart& part, Link link, Descriptor socket, bool is_client);

  // Leaves out the fields that the version lacks.
  void Send(std::string_view message, const Value& fields = Value::Object());
  void SendBytes(ByteView message);
  // Whether we could send such a message now.
  bool CanSend(std::string_view message) const;

  // The first ending stands.
  void End(Ending ending);
  const std::optional<Ending>& ending() const { return ending_; }

  // Writes and reads what it can, waiting up to `patience_ns` for something to read. `receive` gets
  // each record of the peer. It ends if `stop` becomes readable.
  void Exchange(int64_t patience_ns, int stop, FunctionRef<void(const Record&)> receive);

  // After the ending: lets the peer have what is still unsent, and records its last words and the
  // close. A message that the peer had begun and does not finish in time changes the ending.
  void Close();

  // The records so far, of both ends. The caller takes them from the front.
  std::deque<OwnedRecord>& records() { return records_; }

  Value FieldsOf(const Record& record) const;
  const Codec& codec() const { return codec_; }
  int version() const { return link_->version; }
  Phase own_phase() const { return framing_->phase(is_client_); }
  Phase peer_phase() const { return framing_->phase(!is_client_); }
  // "the server" or "the client".
  std::string_view peer() const { return is_client_ ? "the server" : "the client"; }
  size_t unsent_bytes() const { return unsent_.size(); }

 private:
  Context own_context() const { return {link_->layout_version(), is_client_, own_phase()}; }
  void AddRecord(bool from_client, RecordKind kind, Phase phase, ByteView payload);
  // For the framing: it makes records of one end's stream.
  auto RecorderFor(bool from_client) {
    return [this, from_client](RecordKind kind, Phase phase, ByteView payload) {
      AddRecord(from_client, kind, phase, payload);
    };
  }
  void Write();
  // Waits until there is something to read, or room for what is unsent. Returns false if `stop`
  // has become readable; -1 stands for no such descriptor.
  bool Wait(int64_t patience_ns, int stop) const;
  // Makes records of what has arrived, if anything. It fails once the peer has closed its end.
  Status Read();
  void AwaitMessageEnd();
  // Returns false if the peer has closed its end, or the time is over.
  bool ReadUnanswered(int64_t deadline_ns);

  const Codec& codec_;
  std::shared_ptr<const Link> link_;  // Its first end is the client.
  std::unique_ptr<LiveFraming> framing_;
  Descriptor socket_;
  bool is_client_;
  Buffer unsent_;
  std::deque<OwnedRecord> records_;
  uint64_t next_number_ = 0;
  size_t recorded_bytes_ = 0;
  size_t most_recorded_bytes_ = SIZE_MAX;  // Only while closing does nobody take the records.
  std::optional<Ending> ending_;
};

}  // namespace wiretape
