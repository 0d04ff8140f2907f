#include "conformance/minecraft/rules_per_link.h"

#include <gtest/gtest.h>

#include "conformance/minecraft/rule_tester.h"
#include "core/testing/toy_protocol.h"

namespace wiretape::minecraft {
namespace {

constexpr Rule kUnfinished{"toy/unfinished", Severity::kWarning, "A link ends after a Login."};

// An edition for the toy protocol, in which entity 1 is the player.
class ToyClient : public ClientState {
 public:
  using ClientState::ClientState;

 private:
  void Apply(const Message& message) override {
    const std::optional<EntityId> id = message.subject();
    if (!id) return;
    if (message.name() != "Spawn") {
      world_.Touch(*id);
    } else if (*id == 1) {
      world_.Join(1, 1);
    } else {
      world_.Spawn(*id, static_cast<int64_t>(*id), "toy");
    }
  }
};

class ToyRules : public LinkRules {
 public:
  ToyRules(Findings& findings, const RuleLimits& limits)
      : LinkRules(toy::GetCodec(), findings, MakeToyClient, limits) {}

  void Finish() override {
    if (login_) Report(kUnfinished, std::nullopt, {*login_}, "the link ends");
  }
  bool AwaitsMorePackets() const override { return login_.has_value(); }

 private:
  static std::unique_ptr<ClientState> MakeToyClient(const WorldOptions& options) {
    return std::make_unique<ToyClient>(options);
  }
  void Check(const Record& record, const Message& message) override {
    if (message.name() == "Login") login_ = record.number;
  }

  std::optional<uint64_t> login_;
};

constexpr RuleBook kToyBook = {.make = [](Findings& findings) {
  return RulesPerLink<ToyRules>(findings, {.world = {.entities = 2}, .links = 2});
}};

std::string Found(const Lines& lines) {
  return RuleTester(toy::GetCodec(), kToyBook, 1).Findings(lines);
}

std::string On(char link, std::string_view line) {
  return With(fmt::format("'to':'client:{}'", link), line);
}
std::string Enter(char link) { return On(link, Packet("Spawn", "'id':1")); }
std::string Spawn(char link, int id) {
  return On(link, Packet("Spawn", fmt::format("'id':{}", id)));
}
std::string Move(char link, int id) { return On(link, Packet("Move", fmt::format("'id':{}", id))); }
std::string Event(char link, std::string_view event) {
  return On(link, fmt::format("'event':'{}'", event));
}

TEST(RulesPerLinkTest, EachLinkHasAWorldOfItsOwn) {
  EXPECT_EQ(Found({Enter('a'), Enter('b'), Spawn('a', 5), Move('a', 5), Move('b', 5)}),
            "entity/unknown-id 4");
}

TEST(RulesPerLinkTest, AGapSilencesItsOwnLinkUntilTheNextJoin) {
  EXPECT_EQ(Found({Enter('a'), Enter('b'), Event('a', "gap"), Move('a', 5), Move('b', 5),
                   Enter('a'), Move('a', 5)}),
            "entity/unknown-id 4; entity/unknown-id 6");
}

TEST(RulesPerLinkTest, AGapOfNoLinkSilencesThemAllOnce) {
  EXPECT_EQ(Found({Enter('a'), Enter('b'), "'event':'gap'", Move('a', 5), Move('b', 5), Enter('b'),
                   Move('b', 5)}),
            "entity/unknown-id 6");
}

TEST(RulesPerLinkTest, AMalformedPacketCountsAsALossOnlyIfTheServerSentIt) {
  EXPECT_EQ(Found({Enter('a'), On('a', "'hex':'0205'"), Move('a', 5)}), "wire/malformed 1");
  EXPECT_EQ(Found({Enter('a'), "'from':'client:a','hex':'0205'", Move('a', 5)}),
            "wire/malformed 1; entity/unknown-id 2");
}

TEST(RulesPerLinkTest, ALinkIsFinishedAtItsCloseOrElseAtTheEndInOrderOfId) {
  EXPECT_EQ(Found({On('a', Packet("Login")), On('b', Packet("Login"))}),
            "toy/unfinished 0; toy/unfinished 1");
  EXPECT_EQ(Found({On('a', Packet("Login")), On('b', Packet("Login")), Event('b', "close")}),
            "toy/unfinished 1; toy/unfinished 0");
}

TEST(RulesPerLinkTest, AnEntityBeyondTheLimitIsNotedAndNeverBlamed) {
  EXPECT_EQ(Found({Enter('a'), Spawn('a', 5), Move('a', 5)}), "");
  EXPECT_EQ(Found({Enter('a'), Spawn('a', 5), Spawn('a', 6), Move('a', 6), Move('a', 5)}),
            "forgot entities of a client, over the limit of 2");
}

TEST(RulesPerLinkTest, ForgettingALinkIsNotedOnlyIfThatCouldHideAFinding) {
  const std::string forgot = "forgot open Minecraft connections, over the limit of 2";
  EXPECT_EQ(Found({Enter('a'), Enter('b'), Enter('c')}), "");
  EXPECT_EQ(Found({Enter('a'), Enter('b'), Enter('c'), Move('a', 5)}), forgot);
  EXPECT_EQ(Found({On('a', Packet("Login")), Enter('b'), Enter('c')}), forgot);
}

TEST(RulesPerLinkTest, ALinkIsKeptIfAnotherIsQuieterOrHasClosed) {
  EXPECT_EQ(Found({Enter('a'), Enter('b'), Move('a', 1), Enter('c'), Move('a', 5)}),
            "entity/unknown-id 4");
  EXPECT_EQ(Found({Enter('a'), Enter('b'), Event('b', "close"), Enter('c'), Move('a', 5)}),
            "entity/unknown-id 4");
}

}  // namespace
}  // namespace wiretape::minecraft
