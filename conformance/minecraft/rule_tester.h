// For tests: checks short Minecraft conversations with one edition's rule book.
//
//   const RuleTester java(java::GetCodec(), java::kRuleBook, 769);
//   EXPECT_EQ(java.Findings({Packet("entity_look", "'entity_id':5")}), "entity/unknown-id 0");
#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/check/checker.h"
#include "conformance/check/rule_book.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::minecraft {

// Each line holds the members of one JSON line, for QuotedJson but without the braces.
using Lines = std::vector<std::string>;

// A line from the server. `fields` has no braces either.
std::string Packet(std::string_view message, std::string_view fields = "");

// The same line, with further members.
std::string With(std::string_view members, std::string_view line);

// The same line at that time. Other lines are at time 0.
std::string AtSecond(int second, std::string_view line);

// One rule's two sides: after `before`, the line `good` passes, and `bad` in its place raises only
// that rule.
struct RuleExample {
  const Rule& rule;
  Lines before;
  std::string good;
  std::string bad;
  std::string_view records;  // Those that the finding cites, with spaces between them.
};

class RuleTester {
 public:
  // `codec` and `book` must outlive it. A line may give another version.
  RuleTester(const Codec& codec, const RuleBook& book, int version)
      : protocols_({{.codec = codec, .rules = &book}}), version_(version) {}

  CheckResult Check(const Lines& lines) const;

  // Each finding as "RULE RECORD...", then each thing forgotten as "forgot WHAT", with "; " between
  // them.
  std::string Findings(const Lines& lines) const;

  // Whether the verdict is a pass, without even a warning.
  testing::AssertionResult Passes(const Lines& lines) const;

  // Fails the test unless each example holds, and each rule of the book has one.
  void ExpectEveryRule(std::span<const RuleExample> examples) const;

 private:
  ProtocolList protocols_;
  int version_;
};

}  // namespace wiretape::minecraft
