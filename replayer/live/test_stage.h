// For tests: a recorded server and a client of ours, which meet on loopback.
#pragma once

#include <gtest/gtest.h>

#include <future>
#include <string>
#include <vector>

#include "core/protocol/record_decoder.h"
#include "replayer/live/session.h"

namespace wiretape {

// What one end saw of a session.
struct Performance {
  // The names of the messages that the role sent, in order.
  std::vector<std::string> SentBy(const ProtocolList& protocols, std::string_view role) const {
    std::vector<std::string> names;
    for (const Value& message : MessagesOf(protocols, role))
      names.push_back(message["name"].text());
    return names;
  }

  // Each has "name" and "fields".
  std::vector<Value> MessagesOf(const ProtocolList& protocols, std::string_view role) const {
    std::vector<Value> messages;
    for (const OwnedRecord& each : records) {
      const Record record = each.view();
      if (!record.is_message() || record.from().role != role) continue;
      const Inspection message = InspectRecord(protocols, record);
      EXPECT_EQ(message.outcome, Outcome::kOk) << message.problem.ToString();
      messages.push_back(Value::Object({{"name", message.type->name}, {"fields", message.fields}}));
    }
    return messages;
  }

  std::vector<OwnedRecord> records;
  Ending ending;
  bool has_joined = false;
  uint64_t awaited = 0;  // By a recorded client: how many messages of the server.
};

// It plays the server of `recording` from its construction on, to the first client that joins.
class Stage {
 public:
  Stage(const ProtocolList& protocols, std::vector<OwnedRecord> recording,
        SessionOptions options = {})
      : protocols_(protocols),
        recording_(std::move(recording)),
        listener_(ListenOn(SocketAddress::Resolve("0").value()).value()),
        server_(std::async(std::launch::async, [this, options] { return Host(options); })) {}

  SocketAddress address() const {
    return SocketAddress::Resolve(SocketAddress::LocalOf(listener_).ToString()).value();
  }

  // Joins as a probe, which stays until the server ends the session.
  Performance Probe(int version, SessionOptions options = {.stay_ns = 30 * kSecond}) const {
    Link link = LinkOf(recording_);
    link.version = version;
    return Watch(*Session::Join(protocol(), link, address(), {}, nullptr, options).value());
  }

  // Joins as the client of another recording.
  Performance Play(const std::vector<OwnedRecord>& recording, double speed = 1) const {
    const RecordedEnd end = EndOf(recording, /*is_client=*/true);
    VectorSource source(recording);
    Playback playback(source, end, speed, 30 * kSecond);
    const Player player{.is_recorded = true, .opening = end.opening};
    Performance seen = Watch(
        *Session::Join(protocol(), LinkOf(recording), address(), player, &playback, {}).value());
    seen.awaited = playback.heard_in_recording();
    return seen;
  }

  // Waits for the server's session to end.
  Performance Server() { return server_.get(); }

  const Protocol& protocol() const { return *protocols_.Find(LinkOf(recording_).protocol); }

 private:
  static Link LinkOf(const std::vector<OwnedRecord>& recording) {
    return *recording[0].view().link;
  }

  static Performance Watch(Session& session) {
    std::vector<OwnedRecord> records = ReadAll(session).value();
    return {std::move(records), session.ending(), session.has_joined()};
  }

  RecordedEnd EndOf(const std::vector<OwnedRecord>& recording, bool is_client) const {
    VectorSource source(recording);
    return ChooseRecordedEnd(protocols_, source, is_client, {}).value();
  }

  Performance Host(SessionOptions options) const {
    const RecordedEnd end = EndOf(recording_, /*is_client=*/false);
    VectorSource source(recording_);
    Playback playback(source, end, 1, options.patience_ns);
    return Watch(
        *Session::Host(protocol(), LinkOf(recording_), listener_, playback, options).value());
  }

  const ProtocolList& protocols_;
  std::vector<OwnedRecord> recording_;
  Descriptor listener_;
  std::future<Performance> server_;
};

}  // namespace wiretape
