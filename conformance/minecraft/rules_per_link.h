// Gives each Minecraft connection rules of its own, since no two share any state.
#pragma once

#include <memory>

#include "conformance/check/rule_book.h"
#include "conformance/minecraft/link_rules.h"

namespace wiretape::minecraft {

using MakeLinkRules = std::unique_ptr<LinkRules> (*)(Findings& findings, const RuleLimits& limits);

// Calls `make` at the first record of each link, and drops the result when the link closes. Beyond
// the limit of open links it forgets the one that has been quiet longest. That is noted in
// `findings` if it could hide a finding. `findings` must outlive the result.
std::unique_ptr<Rules> RulesPerLink(Findings& findings, const RuleLimits& limits,
                                    MakeLinkRules make);

// The same, for an edition's subclass of LinkRules.
template <typename EditionRules>
std::unique_ptr<Rules> RulesPerLink(Findings& findings, const RuleLimits& limits) {
  return RulesPerLink(findings, limits,
                      [](Findings& to, const RuleLimits& within) -> std::unique_ptr<LinkRules> {
                        return std::make_unique<EditionRules>(to, within);
                      });
}

}  // namespace wiretape::minecraft
