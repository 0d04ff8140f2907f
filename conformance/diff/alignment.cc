#include "conformance/diff/alignment.h"

namespace wiretape::diff {
namespace {

constexpr int kStatementsWeighed = 8;

// How many of the next statements agree. Two lanes that end together agree from there on.
int CountAgreeing(const Agreement& agreement, Both<Statement*> statements) {
  auto& [first, second] = statements;
  int agreeing = 0;
  for (int i = 0; i < kStatementsWeighed; ++i) {
    if (first == nullptr && second == nullptr) return agreeing + kStatementsWeighed - i;
    if (first == nullptr || second == nullptr) break;
    if (agreement.MayAgree(statements)) ++agreeing;
    statements = {first->next, second->next};
  }
  return agreeing;
}

}  // namespace

Alignment Align(const Agreement& agreement, Both<Statement*> firsts, int own_side, size_t reach) {
  Alignment best{.side = own_side, .surplus = 1};
  int best_score = 0;
  if (firsts[0]->message->name_hash == firsts[1]->message->name_hash) {
    best.surplus = 0;
    best_score = CountAgreeing(agreement, {firsts[0]->next, firsts[1]->next});
  }
  Both<Statement*> ahead = firsts;
  for (size_t surplus = 1; surplus <= reach && best_score < kStatementsWeighed; ++surplus) {
    if (ahead[0] == nullptr && ahead[1] == nullptr) break;
    for (const int side : {own_side, 1 - own_side}) {
      if (ahead[side] != nullptr) ahead[side] = ahead[side]->next;
      if (ahead[side] == nullptr) continue;
      const Both<Statement*> resumed = InOrder(side, ahead[side], firsts[1 - side]);
      if (!agreement.MayAgree(resumed)) continue;
      const int score = CountAgreeing(agreement, resumed);
      if (score <= best_score) continue;
      best = {side, surplus};
      best_score = score;
    }
  }
  return best;
}

}  // namespace wiretape::diff
