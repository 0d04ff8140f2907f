#include "replayer/testee/testee.h"

#include "conformance/suite/certificate.h"
#include "conformance/suite/suite.h"
#include "core/base/text.h"
#include "core/value/json.h"
#include "core/wire/byte_reader.h"
#include "protocols/built_in.h"
#include "replayer/testee/scope.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {
namespace {

// Gives its replies in turn, whatever it is asked.
class ScriptedTestee : public Testee {
 public:
  explicit ScriptedTestee(std::vector<Value> replies) : replies_(std::move(replies)) {}

  const Scope& scope() const override { return scope_; }

  Answers Ask(std::span<const Value> requests) override {
    Answers answers;
    while (answers.replies.size() < requests.size())
      answers.replies.push_back(replies_[next_++ % replies_.size()]);
    return answers;
  }

 private:
  Scope scope_;
  std::vector<Value> replies_;
  size_t next_ = 0;
};

const std::vector<Case>& Cases() {
  static const std::vector<Case> kCases = [] {
    const std::vector operations = {Operation::kDecode, Operation::kRoundTrip, Operation::kEncode,
                                    Operation::kDescribe};
    return BuildSuite(BuiltInProtocols(),
                      {"fuzz",
                       {{"nebula", {25}, operations, {"EntityForget"}, {"worker"}},
                        {"bedrock", {975}, operations, {"SetActorData"}, {"client"}}}},
                      1)
        .value();
  }();
  return kCases;
}

}  // namespace

// A u16 that picks a few cases, and lines. Each line is tried as a greeting, and given as a reply.
void FuzzTestee(std::string_view /*protocol*/, ByteView input) {
  constexpr size_t kCasesAtOnce = 3;
  ByteReader in(input);
  const std::span cases = std::span(Cases()).subspan(
      in.Read<uint16_t>() % (Cases().size() - kCasesAtOnce), kCasesAtOnce);
  Scope scope;
  std::vector<Value> replies;
  for (const std::string_view text : Split(AsText(in.rest()), '\n')) {
    const Result<Value> line = ParseJson(text);
    if (!line || !line->is_object()) continue;
    Insist(ParseJson(ToJson(*line)).value_or(Value()) == *line,
           "JSON survives writing and reading");
    scope = ScopeOf(BuiltInProtocols(), *line).value_or(scope);
    replies.push_back(*line);
  }
  if (replies.empty()) return;

  ScriptedTestee testee(std::move(replies));
  const Certificate certificate(BuiltInProtocols(), {scope}, cases,
                                RunCases(cases, testee, [](size_t /*done*/) {}));
  const std::string shown = certificate.Text() + ToJunitXml(std::array{certificate.Junit()}) +
                            ToJson(certificate.Json()) + ToJson(certificate.PageJson());
  for (const std::string_view line : Split(shown, '\n'))
    Insist(Printable(line) == line, "no control character is shown");
}

}  // namespace wiretape::fuzz
