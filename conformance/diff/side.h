// One of the two recordings, read a bounded way ahead of what has been compared.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/diff/lanes.h"
#include "conformance/diff/splitter.h"
#include "core/protocol/ledger.h"
#include "core/record/record_source.h"

namespace wiretape::diff {

// A statement, with its record and its variables, lasts until it and all before it are settled.
class Side {
 public:
  // How much it holds, by whichever limit is reached first.
  struct LookAhead {
    size_t statements;
    size_t bytes;
  };

  // The source and the splitter must outlive it. With `only_sender`, it has only what that role
  // sent.
  Side(RecordSource& source, Splitter& splitter, LookAhead look_ahead, std::string only_sender);

  // Lets go of what is settled, and reads as far ahead as it may.
  Status Fill();

  // The first statement that is not settled, after Fill. Null at the end.
  Statement* oldest() { return statements_.empty() ? nullptr : &statements_.front(); }

  // Takes the first statement off its lane.
  static void Settle(Statement& statement);

  const Variable& VariableOf(const Statement& statement, size_t index) const {
    return variables_[statement.first_variable + index - first_variable_];
  }

  // A statement's fields for people. They last until the next call.
  const FieldList& Show(const Statement& statement) {
    return splitter_.Show(statement.record->view(), statement.place);
  }

  // Whether a statement that it still holds may point to something last used at that ordinal.
  bool Holds(uint64_t ordinal) const {
    return !statements_.empty() && ordinal >= statements_.front().ordinal;
  }

  // Whether messages of the connection may be missing between those records, both included.
  bool HasLoss(const Connection* connection, uint64_t first_record, uint64_t last_record) const;

  uint64_t messages() const { return messages_; }
  const Ledger& events() const { return events_; }

  std::unordered_map<uint32_t, Connection> connections;  // By link id.
  Waiting<Connection> waiting;                           // By kind.

 private:
  bool HasRoom() const;
  void Add(const Record& record);
  void AddEvent(const Record& record);
  void AddStatement(const Record& record, const StatementFields& fields);
  void AddVariables(Connection& connection, Statement& statement);
  Connection& ConnectionOf(const Link& link);
  Entity& SubjectOf(Connection& connection, const StatementFields& fields);
  Entity& EntityWith(Connection& connection, const Field& id);
  Entity& NewEntity(Connection& connection) const;

  RecordSource& source_;
  Splitter& splitter_;
  LookAhead look_ahead_;
  std::string only_sender_;
  bool has_read_all_ = false;

  std::deque<Statement> statements_;
  std::deque<OwnedRecord> records_;
  std::deque<Variable> variables_;
  size_t held_bytes_ = 0;  // Of the records and the variables.
  uint64_t next_ordinal_ = 0;
  uint64_t first_variable_ = 0;
  uint64_t messages_ = 0;
  bool has_kept_record_ = false;  // The one that is being split.
  Ledger events_;
  Losses losses_of_every_link_;

  // Of the statement that is being added.
  std::vector<Field> variable_fields_;
  const Field* subject_ = nullptr;
};

}  // namespace wiretape::diff
