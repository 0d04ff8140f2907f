// The scope and the in-process testee, with the built-in implementation of the toy protocol.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/value/json.h"
#include "replayer/marked_state.h"
#include "replayer/state_model.h"
#include "replayer/testee/scope.h"
#include "replayer/testee/testee.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The toy protocol, with a state for its client.
const ProtocolList& Protocols() {
  static const StateModel kModel{
      .make_state = [](const Endpoint& node) -> std::unique_ptr<AuthorityState> {
        return node.role == "client" ? MakeMarkedState(toy::GetCodec()) : nullptr;
      },
      .compares_drops = true};
  static const ProtocolList kProtocols = {{.codec = toy::GetCodec(), .states = &kModel}};
  return kProtocols;
}

// The scope in words, or the error, for a greeting with this one entry in "protocols".
std::string Claiming(std::string_view entry) {
  const Result<Scope> scope = ScopeOf(
      Protocols(), QuotedJson(fmt::format("{{'wiretape':1,'name':'t','protocols':[{}]}}", entry)));
  return scope ? ScopeInWords(Protocols(), *scope).front() : scope.error().message;
}

TEST(ScopeTest, IsPutIntoWords) {
  EXPECT_EQ(Claiming("{'protocol':'toy','versions':[1],'operations':['round_trip']}"),
            "toy 1: round trip only, of all messages");
  EXPECT_EQ(Claiming("{'protocol':'toy','versions':[1],'operations':['decode','encode'],'messages':"
                     "['Move'],'roles':['client']}"),
            "toy 1: decode, encode of Move; the state of: client");
  EXPECT_EQ(Claiming("{'protocol':'toy','versions':[1],'operations':['decode'],'messages':['*']}"),
            "toy 1: decode only, of all messages");
}

TEST(ScopeTest, AnUnknownMessageIsLeftOutAndNamed) {
  const Scope scope = ScopeOf(toy::Protocols(), QuotedJson(R"({'wiretape':1,'name':'t','protocols':[
      {'protocol':'toy','versions':[1],'operations':['decode'],'messages':['Jump','Move']},
      {'protocol':'toy','versions':[1],'operations':['encode'],'messages':['Fly']}]})"))
                          .value();
  EXPECT_THAT(ScopeInWords(toy::Protocols(), scope),
              testing::ElementsAre("toy 1: decode only, of Move",
                                   HasSubstr(R"(left out: toy has no message "Jump")"),
                                   HasSubstr(R"(left out: toy has no message "Fly")")));
}

TEST(ScopeTest, WhatCouldNotBeTestedIsRefused) {
  EXPECT_THAT(Claiming("{'protocol':'chess'}"), HasSubstr("unknown protocol"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':1}"), HasSubstr("versions: expected a list"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[2]}"), HasSubstr("no version 2"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'operations':['fly']}"),
              HasSubstr("is not one of"));
  EXPECT_THAT(
      Claiming("{'protocol':'toy','versions':[1],'operations':['decode'],'messages':['Jump']}"),
      HasSubstr("no message"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'roles':['server']}"),
              HasSubstr("no role"));
}

TEST(ScopeTest, AClaimOfNothingIsRefused) {
  EXPECT_THAT(Claiming(""), HasSubstr("at least one"));
  EXPECT_THAT(Claiming("{'protocol':'toy','operations':['decode']}"), HasSubstr("needs a version"));
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'operations':['decode'],'messages':[]}"),
              HasSubstr("an operation on a message"));
  EXPECT_THAT(ScopeOf(Protocols(), QuotedJson("{'wiretape':2}")).error().message,
              HasSubstr("must be a greeting"));
}

TEST(ScopeTest, AGreetingIsSpeltAsDocumented) {
  const Scope scope{"t",
                    {{.protocol = "toy",
                      .versions = {1},
                      .operations = {Operation::kRoundTrip},
                      .messages = {"Move"}}}};
  EXPECT_EQ(GreetingOf(scope),
            QuotedJson(
                "{'wiretape':1,'name':'t','protocols':[{'protocol':'toy','versions':[1],'roles':[],"
                "'operations':['round_trip'],'messages':['Move']}]}"));
}

std::unique_ptr<Testee> BuiltInTestee() {
  return InProcessTestee(Protocols(), BuiltInImplementation(Protocols())).value();
}

class InProcessTest : public testing::Test {
 protected:
  // `members` are those of the request, apart from the protocol and the version.
  Value Ask(std::string_view members) {
    const Value request = QuotedJson(fmt::format("{{'protocol':'toy','version':1,{}}}", members));
    return testee_->Ask({&request, 1}).replies.at(0);
  }
  std::string Refusal(std::string_view members) { return Ask(members)["error"].text(); }

  std::unique_ptr<Testee> testee_ = BuiltInTestee();
};

TEST_F(InProcessTest, TheBuiltInImplementationClaimsEverything) {
  EXPECT_THAT(
      ScopeInWords(Protocols(), testee_->scope()),
      ElementsAre("toy 1: round trip, decode, encode of all messages; the state of: client"));
  EXPECT_EQ(testee_->Finish(), "");
}

TEST_F(InProcessTest, AnswersTheThreeOperations) {
  EXPECT_EQ(Ask("'op':'round_trip','hex':'0407000000'"), QuotedJson("{'hex':'0407000000'}"));
  EXPECT_EQ(Ask("'op':'decode','phase':'play','hex':'0407000000'"),
            QuotedJson("{'message':'Remove','fields':{'id':7}}"));
  EXPECT_EQ(Ask("'op':'encode','message':'Remove','fields':{'id':7}"),
            QuotedJson("{'hex':'0407000000'}"));
}

TEST_F(InProcessTest, ABadRequestIsRefusedWithItsCause) {
  EXPECT_THAT(Refusal("'op':'decode','hex':'0407'"), HasSubstr("id"));
  EXPECT_THAT(Refusal("'op':'round_trip','hex':'0407'"), HasSubstr("id"));
  EXPECT_THAT(Refusal("'op':'decode','hex':'xy'"), HasSubstr("hex: "));
  EXPECT_THAT(Refusal("'op':'decode','phase':'lunch'"), HasSubstr("phase: "));
  EXPECT_THAT(Refusal("'op':'state','node':'client:c'"), HasSubstr("no state for node"));
  EXPECT_THAT(Refusal("'op':'reset','node':'server:s'"), HasSubstr("no state for node"));
  Ask("'op':'reset','node':'client:c'");
  EXPECT_THAT(Refusal("'op':'fly','node':'client:c'"), HasSubstr("no operation"));
  EXPECT_THAT(Refusal("'op':'send','node':'client:c','hex':'0407'"), HasSubstr("id"));
  EXPECT_THAT(Refusal("'op':'receive','node':'client:c','hex':'0407'"), HasSubstr("id"));
}

TEST_F(InProcessTest, ANodeKeepsItsStateUntilItIsReset) {
  EXPECT_EQ(Ask("'op':'reset','node':'client:c'"), Value::Object());
  EXPECT_EQ(Ask("'op':'receive','node':'client:c','peer':'server:s','hex':'020700000000'"),
            QuotedJson("{'dropped':false}"));
  EXPECT_EQ(Ask("'op':'receive','node':'client:c','peer':'server:s','hex':'0408000000'"),
            QuotedJson("{'dropped':true}"));
  EXPECT_EQ(Ask("'op':'state','node':'client:c'"),
            QuotedJson("{'state':{'entities':[{'id':'7'}]}}"));
  Ask("'op':'reset','node':'client:c'");
  EXPECT_EQ(Ask("'op':'state','node':'client:c'"), QuotedJson("{'state':{'entities':[]}}"));
}

TEST_F(InProcessTest, ARequestThatNamesEntitiesGetsTheirStateInItsReply) {
  Ask("'op':'reset','node':'client:c'");
  Ask("'op':'receive','node':'client:c','peer':'server:s','hex':'020700000000'");
  EXPECT_EQ(Ask("'op':'receive','node':'client:c','peer':'server:s','hex':'020800000000',"
                "'entities':['8','9']"),
            QuotedJson("{'dropped':false,'state':{'entities':[{'id':'8'}]}}"));
}

TEST(ScopeTest, DescribeIsWordedAsWeakerThanDecode) {
  EXPECT_THAT(Claiming("{'protocol':'toy','versions':[1],'operations':['describe']}"),
              HasSubstr("describe (weaker than decode"));
}

TEST(ImplementationTest, WhatIsClaimedButNotOverriddenIsRefused) {
  struct Boastful : Implementation {
    Scope scope() const override { return {"t", {{"toy", {1}, {Operation::kDecode}}}}; }
  };
  const auto testee = InProcessTestee(Protocols(), std::make_unique<Boastful>()).value();
  for (const char* op : {"decode", "encode", "round_trip", "describe"}) {
    const Value request = Value::Object({{"op", op}});
    EXPECT_EQ(testee->Ask({&request, 1}).replies.at(0)["error"].text(), "not implemented");
  }
}

}  // namespace
}  // namespace wiretape
