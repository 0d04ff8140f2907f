#include "conformance/check/rule_catalog.h"

#include <gmock/gmock.h>

#include "conformance/check/toy_rules.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> Names(const std::vector<const Rule*>& rules) {
  std::vector<std::string_view> names;
  names.reserve(rules.size());
  for (const Rule* rule : rules) names.push_back(rule->name);
  return names;
}

std::vector<std::string_view> NamedBy(std::string_view pattern) {
  return Names(RulesNamed(toy::ProtocolsWithRules(), pattern).value());
}

TEST(RuleCatalogTest, AProtocolWithoutRulesHasTheCommonOnesInOrderOfName) {
  EXPECT_THAT(Names(AllRules(toy::Protocols())),
              ElementsAre("compat/reader-disagrees", "compat/surplus-bytes",
                          "roundtrip/bytes-differ", "roundtrip/non-canonical", "wire/bad-framing",
                          "wire/layout-mismatch", "wire/malformed"));
}

TEST(RuleCatalogTest, AFamilyMayBeSpeltInThreeWays) {
  for (const char* pattern : {"entity", "entity/", "entity/*"}) {
    EXPECT_THAT(NamedBy(pattern), ElementsAre("entity/not-spawned", "entity/spawned-twice"));
  }
}

TEST(RuleCatalogTest, WarningsStandsForEveryWarning) {
  EXPECT_THAT(NamedBy("warnings"), ElementsAre("compat/surplus-bytes", "entity/spawned-twice",
                                               "roundtrip/non-canonical", "wire/layout-mismatch"));
}

TEST(RuleCatalogTest, PartOfANameIsNoName) {
  EXPECT_EQ(RulesNamed(toy::Protocols(), "wire/mal").error().message,
            "there is no rule \"wire/mal\"; `wiretape rules` lists them");
  EXPECT_FALSE(RulesNamed(toy::Protocols(), "wir"));
  EXPECT_FALSE(RulesNamed(toy::Protocols(), ""));
}

TEST(RuleCatalogTest, WhereOneRuleIsWantedAFamilyIsRefused) {
  EXPECT_EQ(RuleNamed(toy::Protocols(), "wire/malformed").value(), &kMalformed);
  EXPECT_EQ(RuleNamed(toy::Protocols(), "wire").error().message,
            "wire is several rules; name one, such as wire/bad-framing");
}

}  // namespace
}  // namespace wiretape
