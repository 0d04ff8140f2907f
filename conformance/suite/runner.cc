#include "conformance/suite/runner.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/value/json.h"
#include "replayer/state_model.h"
#include "replayer/testee/compare.h"

namespace wiretape {
namespace {

constexpr size_t kCasesInFlight = 64;

// Each time that the testee has to be started again costs it points, and the run ends at too many
// in a row, or in all. A hang costs more, since each one takes a whole timeout.
constexpr int kPointsForDying = 1;
constexpr int kPointsForHanging = 2;
constexpr int kMostCrashPointsInARow = 6;
constexpr int kMostCrashPoints = 30;

std::string FirstWrongByte(const Case& test, ByteView expected, const Value& hex) {
  const Result<Buffer> actual = FromHex(hex.text());
  if (!hex.is_string() || !actual) return "its reply has no \"hex\"";
  const size_t at = std::ranges::mismatch(expected, *actual).in1 - expected.begin();
  std::string field = "after the last field";
  const Inspection inspection = test.codec->Inspect(test.context, expected, Codec::Detail::kSpans);
  ForEachFlatSpan(inspection, [&](const FieldSpan& span) {
    if (at >= span.offset && at < span.offset + span.size)
      field = "in field " + span.path.ToString();
  });
  const auto byte = [&](ByteView bytes) {
    return at < bytes.size() ? fmt::format("{:02x}", bytes[at]) : "the end";
  };
  return fmt::format("byte {}, {}: expected {}, got {}", at, field, byte(expected), byte(*actual));
}

// Whether the bytes are a canonical message of the same type as the expected ones.
bool IsWellFormed(const Case& test, ByteView expected, ByteView actual) {
  Arena arena;
  const Message message = test.codec->Decode(test.context, actual, arena);
  return message.outcome == Outcome::kOk &&
         message.type == test.codec->Decode(test.context, expected, arena).type;
}

// Empty if the reply is right. `difference` is set if it is wrong in a field.
std::string WhyWrong(const Case& test, const Expect& expect, const Value& reply,
                     std::optional<Difference>& difference) {
  const bool refused = !reply["error"].is_null();
  if (expect.refusal) return refused ? "" : "it accepted malformed input";
  if (expect.ignored) return refused || reply["dropped"].flag() ? "" : "it applied malformed input";
  if (refused && expect.only_well_formed) return "";
  if (refused) return "it refused: " + Brief(reply["error"]);
  if (!expect.bytes.empty()) {
    const Result<Buffer> actual = FromHex(reply["hex"].text());
    if (actual && std::ranges::count(expect.bytes, *actual) > 0) return "";
    if (actual && expect.only_well_formed && IsWellFormed(test, expect.bytes.front(), *actual))
      return "";
    return FirstWrongByte(test, expect.bytes.front(), reply["hex"]);
  }
  if (expect.sought && !expect.sought->IsIn(reply["value"])) {
    return fmt::format("field {} is {}, and the reply's \"value\" has that nowhere",
                       expect.sought->path, Brief(expect.sought->value));
  }
  if (!expect.content.is_null()) difference = CompareValues(expect.content, reply);
  if (!expect.other_content.is_null() && !CompareValues(expect.other_content, reply))
    difference.reset();
  if (expect.dropped && reply["dropped"] != Value(*expect.dropped))
    difference = {"dropped", *expect.dropped, reply["dropped"]};
  if (!difference && !expect.state.is_null()) {
    difference = CompareStates(expect.state, reply["state"], expect.entity_keys);
    if (!difference && expect.also_compared != nullptr) {
      difference = CompareLists(expect.state, reply["state"], *expect.also_compared);
    }
  }
  return difference ? Printable(difference->ToString()) : "";
}

Value Shown(const Expect& expect) {
  if (expect.refusal) return "an error";
  if (expect.ignored) return "an error, or that it is dropped";
  if (!expect.bytes.empty()) return Value::Object({{"hex", Value::Hex(expect.bytes.front())}});
  if (expect.sought)
    return Value::Object({{"value", Value::Object({{expect.sought->path, expect.sought->value}})}});
  if (expect.dropped) return Value::Object({{"dropped", *expect.dropped}});
  return expect.state.is_null() ? expect.content : Value::Object({{"state", expect.state}});
}

// Judges the steps in order, up to the first wrong one. A step without a reply fails for `trouble`.
CaseResult ResultOf(const Case& test, std::span<const Value> replies, const std::string& trouble) {
  for (size_t i = 0; i < test.steps.size(); ++i) {
    const Value reply = i < replies.size() ? replies[i] : Value();
    if (!reply["skip"].is_null()) return {CaseResult::kSkipped, Brief(reply["skip"])};
    const bool troubled = i >= replies.size();
    std::optional<Difference> difference;
    std::string why = troubled ? trouble : WhyWrong(test, test.steps[i].expect, reply, difference);
    if (why.empty()) continue;
    Value input = Value::Array();
    for (size_t step = 0; step <= i; ++step) {
      if (test.steps[step].request["op"].text() != "state") input.Push(test.steps[step].request);
    }
    return {.status = CaseResult::kFailed,
            .why = std::move(why),
            .input = std::move(input),
            .expected = Shown(test.steps[i].expect),
            .actual = reply,
            .difference = std::move(difference),
            .broke_down = troubled};
  }
  return {CaseResult::kPassed};
}

class Runner {
 public:
  Runner(std::span<const Case> cases, Testee& testee)
      : cases_(cases), testee_(testee), run_{std::vector<CaseResult>(cases.size())} {}

  Run RunAll(FunctionRef<void(size_t)> on_progress) {
    while (next_ < cases_.size() && run_.trouble.empty()) {
      on_progress(next_);
      const size_t end = std::min(next_ + kCasesInFlight, cases_.size());
      const Testee::Answers answers = Ask(end);
      if (answers.trouble.empty()) continue;
      // Trouble after the last reply is put down to the last case.
      next_ = std::min(next_, end - 1);
      FindCulprit(answers, end);
    }
    if (run_.trouble.empty()) run_.trouble = testee_.Finish();
    return std::move(run_);
  }

 private:
  // Asks the cases from `next_` up to `end`, and moves past those that are wholly answered. It
  // stops at a change of operation, since a request to encode could show the answer to an open one
  // to decode.
  Testee::Answers Ask(size_t end) {
    std::vector<Value> requests;
    for (size_t i = next_; i < end && cases_[i].operation == cases_[next_].operation; ++i) {
      for (const Case::Step& step : cases_[i].steps) requests.push_back(step.request);
    }
    Testee::Answers answers = testee_.Ask(requests);
    std::span<const Value> rest = answers.replies;
    while (next_ < end && rest.size() >= cases_[next_].steps.size()) {
      run_.results[next_] = ResultOf(cases_[next_], rest, "");
      rest = rest.subspan(cases_[next_].steps.size());
      crash_points_in_a_row_ = 0;
      ++next_;
    }
    return answers;
  }

  // Replies that a dying or hung testee had buffered are lost, so the first unanswered case may be
  // innocent. The cases up to `end` are asked again, one by one.
  void FindCulprit(const Testee::Answers& first, size_t end) {
    const size_t suspect = next_;
    while (next_ < end) {
      const size_t alone = next_;
      const Testee::Answers answers = Ask(alone + 1);
      if (answers.trouble.empty()) continue;
      next_ = alone;
      FailNextCase(answers);
      return;
    }
    // It did not happen again, but it must not go unreported.
    next_ = suspect;
    FailNextCase(first);
    next_ = end;
  }

  void FailNextCase(const Testee::Answers& answers) {
    run_.results[next_] = ResultOf(cases_[next_], {}, answers.trouble);
    ++next_;
    const int points = answers.hung ? kPointsForHanging : kPointsForDying;
    crash_points_in_a_row_ += points;
    crash_points_ += points;
    if (crash_points_in_a_row_ >= kMostCrashPointsInARow || crash_points_ >= kMostCrashPoints)
      run_.trouble = "the run ended early, because the testee keeps failing: " + answers.trouble;
  }

  std::span<const Case> cases_;
  Testee& testee_;
  Run run_;
  size_t next_ = 0;  // The first case that has no result yet.
  int crash_points_in_a_row_ = 0;
  int crash_points_ = 0;
};

}  // namespace

Run RunCases(std::span<const Case> cases, Testee& testee, FunctionRef<void(size_t)> on_progress) {
  return Runner(cases, testee).RunAll(on_progress);
}

}  // namespace wiretape
