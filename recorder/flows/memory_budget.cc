#include "recorder/flows/memory_budget.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace wiretape {

MemoryBudget::Account::Account(MemoryBudget& budget, std::function<void()> release)
    : budget_(budget), release_(std::move(release)), id_(budget.next_id_) {
  ++budget.next_id_;
  budget.accounts_[id_] = this;
}

MemoryBudget::Account::~Account() {
  Set(0);
  budget_.accounts_.erase(id_);
}

void MemoryBudget::Enforce() {
  if (total_ <= kMaxBytes) return;
  std::vector<Account*> holders;
  for (const auto& [id, account] : accounts_) {
    if (account->bytes_ > 0) holders.push_back(account);
  }
  std::ranges::sort(holders, [](const Account* one, const Account* other) {
    return std::pair(other->bytes_, one->id_) < std::pair(one->bytes_, other->id_);
  });
  // Going well below the limit keeps the next packet from starting all this again.
  for (const Account* holder : holders) {
    if (total_ <= kMaxBytes / 4 * 3) break;
    holder->release_();
  }
}

}  // namespace wiretape
