// A testee in a process of its own, speaking JSON Lines.

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/value/json.h"
#include "core/value/spelling.h"
#include "replayer/testee/child_process.h"
#include "replayer/testee/scope.h"
#include "replayer/testee/testee.h"

namespace wiretape {
namespace {

using std::chrono::milliseconds;

constexpr int kStartingPatience = 4;  // Times that for a reply.

// How long to listen, after the last reply, for output that should not come.
constexpr milliseconds kFinishingPatience(500);

// The keys of a reply that mean something. Others are dropped as soon as they are read.
constexpr std::array<std::string_view, 8> kReplyKeys = {"hex",     "message", "fields", "value",
                                                        "dropped", "state",   "error",  "skip"};

// What the replies to one batch may take, before the last of them.
constexpr size_t kMaxHeldReplyBytes = 64 * kMiB;

size_t MemoryOf(const Value& value) {
  size_t bytes = sizeof value + value.text().size();
  for (const std::string& key : value.keys()) bytes += sizeof(std::string) + key.size();
  for (const Value& item : value.items()) bytes += MemoryOf(item);
  return bytes;
}

Value WithoutUnknownKeys(Value reply) {
  Value known = Value::Object();
  for (const std::string_view key : kReplyKeys) {
    if (Value* value = reply.Find(key)) known.Add(key, std::move(*value));
  }
  return known;
}

std::string EndAsOneLine(std::string_view text) {
  constexpr size_t kShownBytes = 600;
  return " " + Printable(text.substr(text.size() - std::min(text.size(), kShownBytes)));
}

std::string AsIndentedLines(std::string_view text) {
  std::string lines;
  for (const std::string_view written : Split(text, '\n')) {
    std::string line(written);
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    lines += "\n  " + Printable(line);
  }
  return lines;
}

class Process : public Testee {
 public:
  Process(const ProtocolList& protocols, std::string command, milliseconds patience)
      : protocols_(protocols), command_(std::move(command)), patience_(patience) {}

  const Scope& scope() const override { return scope_; }

  Status Start() {
    Result<std::unique_ptr<ChildProcess>> started = ChildProcess::Start(command_);
    if (!started) return Forward(started);
    child_ = std::move(*started);
    const Result<Value> greeting = Read(kStartingPatience * patience_, "its greeting");
    if (!greeting) return Forward(greeting);
    const Result<Scope> scope = ScopeOf(protocols_, *greeting);
    if (!scope) return Forward(scope);
    // The first greeting stands, whatever the testee claims after a restart.
    if (scope_.name.empty()) scope_ = *scope;
    return {};
  }

  Answers Ask(std::span<const Value> requests) override {
    Answers answers{std::vector<Value>(requests.size())};
    hung_ = false;
    const Status status = SendAndCollect(requests, answers.replies);
    if (status) return answers;

    // Replies may come in any order, and only those before the first that is missing count.
    answers.replies.erase(std::ranges::find_if(answers.replies, &Value::is_null),
                          answers.replies.end());
    answers.trouble = status.error().message;
    answers.hung = hung_;
    child_.reset();
    return answers;
  }

  std::string Finish() override {
    if (child_ == nullptr) return "";
    child_->CloseInput();
    const ChildProcess::Reading more = child_->ReadLine(std::min(patience_, kFinishingPatience));
    child_.reset();
    return Trim(more.text).empty() ? "" : "after its last reply it also sent " + Quoted(more.text);
  }

 private:
  Status SendAndCollect(std::span<const Value> requests, std::vector<Value>& replies) {
    const int64_t first_id = next_id_;
    next_id_ += std::ssize(requests);
    if (child_ == nullptr) {
      if (Status started = Start(); !started) return started;
    }
    for (size_t i = 0; i < requests.size(); ++i) {
      // The id takes the place of the opening brace, which spares a copy of the request.
      const std::string json = ToJson(requests[i]);
      child_->Queue(
          fmt::format("{{\"id\":{},{}\n", first_id + i, std::string_view(json).substr(1)));
    }
    held_reply_bytes_ = 0;
    for (size_t i = 0; i < requests.size(); ++i) {
      if (held_reply_bytes_ > kMaxHeldReplyBytes)
        return Fail("its replies to {} take over 64 MiB", Count(i, "request"));
      if (Status taken = TakeReply(first_id, replies); !taken) return taken;
    }
    return {};
  }

  Status TakeReply(int64_t first_id, std::vector<Value>& replies) {
    Result<Value> reply = Read(patience_, "a reply");
    if (!reply) return Forward(reply);
    const int64_t id = IntegerFromValue<int64_t>((*reply)["id"]).value_or(0);
    if (id < 1 || id >= next_id_)
      return Fail("it sent a reply whose id is that of no request: {}", Brief(*reply));
    if (id < first_id || !replies[id - first_id].is_null())
      return Fail("it answered a request twice: {}", Brief(*reply));
    replies[id - first_id] = WithoutUnknownKeys(std::move(*reply));
    held_reply_bytes_ += MemoryOf(replies[id - first_id]);
    return {};
  }

  // Reads one JSON object. `awaited` names it in an error.
  Result<Value> Read(milliseconds patience, std::string_view awaited) {
    const ChildProcess::Reading reading = child_->ReadLine(patience);
    const std::string partial =
        reading.text.empty() ? "" : ", having sent only " + Quoted(reading.text);
    switch (reading.kind) {
      case ChildProcess::Reading::kLine: {
        Result<Value> value = ParseJson(reading.text);
        if (value && value->is_object()) return value;
        return Fail(
            "in place of {} it sent {}; standard output is only for JSON objects, one a line{}",
            awaited, Quoted(reading.text), value ? "" : " (" + value.error().message + ")");
      }
      case ChildProcess::Reading::kTooLong:
        return Fail("it sent a line of over 16 MiB: {}", Quoted(reading.text));
      case ChildProcess::Reading::kSilent:
        hung_ = true;
        return Fail("it did not send {} within {} ms{}; does it flush each line?{}", awaited,
                    patience.count(), partial, ErrorOutputInWords(""));
      default: {
        const std::string how = child_->HowItEnded();
        return Fail("it {} before {}{}{}", how, awaited, partial, ErrorOutputInWords("."));
      }
    }
  }

  // `lead` joins it to the words before it.
  std::string ErrorOutputInWords(std::string_view lead) const {
    const std::string_view text = Trim(child_->error_output());
    if (text.empty()) return "";
    // A testee that never starts ends the run. Other trouble is one line in a list of failures.
    const bool has_ever_started = !scope_.name.empty();
    return fmt::format("{} Its standard error ends:{}", lead,
                       has_ever_started ? EndAsOneLine(text) : AsIndentedLines(text));
  }

  const ProtocolList& protocols_;
  std::string command_;
  milliseconds patience_;
  std::unique_ptr<ChildProcess> child_;
  Scope scope_;
  int64_t next_id_ = 1;
  size_t held_reply_bytes_ = 0;
  bool hung_ = false;
};

}  // namespace

Result<std::unique_ptr<Testee>> StartTestee(const ProtocolList& protocols, std::string command,
                                            milliseconds patience) {
  auto process = std::make_unique<Process>(protocols, std::move(command), patience);
  if (Status started = process->Start(); !started) return Forward(started, "the testee");
  return process;
}

}  // namespace wiretape
