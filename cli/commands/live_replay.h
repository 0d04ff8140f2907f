// `replay --to` and `replay --listen`: playing one end of a recording to a live program.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/flags/session_output.h"
#include "cli/flags/traffic_flags.h"
#include "replayer/live/session.h"

namespace wiretape::cli {

class LiveReplay {
 public:
  explicit LiveReplay(const ProtocolList& protocols) : protocols_(protocols), output_(protocols) {}

  void Declare(Flags& flags);

  bool is_asked_for() const { return !to_.empty() || !listen_.empty(); }
  // Fails if a flag was given that means nothing without a live program.
  Status RefuseUnlessAskedFor() const;

  Result<Exit> Run(TrafficFlags& traffic, std::optional<double> timeout_seconds, bool json);

 private:
  Result<std::unique_ptr<Session>> Connect(const RecordedEnd& end, Playback& playback, bool json);
  Result<Exit> Conclude(Session& session, Playback& playback, bool json) const;

  const ProtocolList& protocols_;
  std::string to_;
  std::string listen_;
  std::vector<std::string> links_;
  double speed_ = 1;
  SessionOptions options_;
  SessionOutput output_;
};

}  // namespace wiretape::cli
