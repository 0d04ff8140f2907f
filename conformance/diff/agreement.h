// Whether a statement of one recording means the same as one of the other.
#pragma once

#include <array>
#include <cstdint>

#include "conformance/diff/lanes.h"
#include "conformance/diff/side.h"
#include "core/base/recent_map.h"

namespace wiretape::diff {

// Something of each recording: the first's, then the second's.
template <typename T>
using Both = std::array<T, 2>;

// Puts what one side has, and what the other has, into that order.
template <typename T>
Both<T*> InOrder(int own_side, T* own, T* other) {
  return own_side == 0 ? Both<T*>{own, other} : Both<T*>{other, own};
}

// Makes the two each other's partner.
void Pair(Both<Entity*> entities);

// Remembers which labels of the two recordings stand for the same. The sides must outlive it.
class Agreement {
 public:
  // At least this many labels are remembered. One that was forgotten is taken for a new one.
  static constexpr size_t kRememberedLabels = 100'000;

  Agreement(Both<Side*> sides, double tolerance) : sides_(sides), tolerance_(tolerance) {}

  // Whether nothing that is known so far sets the two apart.
  bool MayAgree(Both<Statement*> statements) const;

  // The same, but the labels and entities that they name are from now on taken to correspond.
  bool Accept(Both<Statement*> statements);

  // The same for one variable of each. `connection` is the first recording's.
  bool Accept(const Connection& connection, Both<const Variable*> variables);

  // Of two doubles, as their bits.
  bool IsClose(uint64_t one, uint64_t other) const;

 private:
  bool MayAgree(const Connection& connection, Both<const Variable*> variables) const;
  Both<const Variable*> VariablesAt(Both<Statement*> statements, size_t index) const;

  Both<Side*> sides_;
  double tolerance_;
  RecentMap<uint64_t, uint64_t> labels_{2 * kRememberedLabels};  // Each to the other, both ways.
};

}  // namespace wiretape::diff
