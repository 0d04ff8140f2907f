// The overrides and marks that are still on their way to a place inside a definition.
#pragma once

#include <vector>

#include "core/schema/syntax.h"

namespace wiretape::schema {

// A cursor that the compiler moves along as it descends into fields and cases.
//
//   const Patches here = Patches(statements).Enter("explosion").Enter("sound");
//   for (const Statement* patch : here.Arrived()) ...
class Patches {
 public:
  Patches() = default;
  explicit Patches(const std::vector<const Statement*>& statements) {
    for (const Statement* statement : statements) cursors_.push_back({statement, 0});
  }

  // Those whose path goes on with this name, or with "*".
  Patches Enter(Word name) const {
    Patches inner;
    for (const auto& [statement, steps] : cursors_) {
      if (steps == statement->path.size()) continue;
      const Word next = statement->path[steps];
      if (next == name || next == "*") inner.cursors_.push_back({statement, steps + 1});
    }
    return inner;
  }

  // Those whose path ends here, in the order in which they were written.
  std::vector<const Statement*> Arrived() const {
    std::vector<const Statement*> arrived;
    for (const auto& [statement, steps] : cursors_) {
      if (steps == statement->path.size()) arrived.push_back(statement);
    }
    return arrived;
  }

 private:
  struct Cursor {
    const Statement* statement;
    size_t steps;
  };

  std::vector<Cursor> cursors_;
};

}  // namespace wiretape::schema
