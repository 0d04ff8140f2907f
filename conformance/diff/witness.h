// Turns what a comparison finds into differences that people can follow up.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "conformance/diff/agreement.h"
#include "conformance/diff/differences.h"
#include "conformance/diff/field_changes.h"

namespace wiretape::diff {

// Each statement that it is given must not be settled yet. `side` is the recording that has it.
class Witness {
 public:
  // Both must outlive it.
  Witness(Both<Side*> sides, Differences& differences) : sides_(sides), differences_(differences) {}

  // These two stand for one another, whether or not they agree.
  void NoteCounterparts(Both<Statement*> statements);

  // The statement is the first of a link or an entity that the other recording lacks.
  void NoteLoneLink(int side, const Statement& statement);
  void NoteLoneEntity(int side, const Statement& statement);

  // `other` is the lane that lacks it.
  void NoteLoneMessage(int side, const Statement& statement, const Lane& other);

  void NoteChange(Both<Statement*> statements, const FieldChange& change);

  // The statement is the first of a link whose partner has another version.
  void NoteVersions(int side, const Statement& statement);

  // The statement is the first of an entity whose partner came after more or fewer joins.
  void NoteJoins(int side, const Statement& statement);

 private:
  // An example of something that is no field of the statement, and is shown as one.
  Example ExampleOfFact(int side, const Statement& statement, std::string field, int64_t own,
                        int64_t other);
  // An example of something that only one side has. `last_agreed` is of the other side.
  Example ExampleOfLone(int side, const Statement& statement, std::optional<uint64_t> last_agreed);
  uint64_t PositionOf(int side, const Statement& statement) const;
  bool FollowsLoss(int side, const Lane& lane) const;

  Both<Side*> sides_;
  Differences& differences_;
  Both<std::optional<uint64_t>> last_paired_;  // The records of the latest counterparts.
};

}  // namespace wiretape::diff
