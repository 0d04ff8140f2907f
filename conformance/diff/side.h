// One of the two recordings, read a bounded way ahead of what has been compared.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "conformance/diff/batch.h"
#include "conformance/diff/block_queue.h"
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
  Side(RecordSource& source, Splitter& splitter, LookAhead look_ahead, std::string only_sender,
       Workers& workers);

  // Lets go of the statements before the first that is not settled.
  void DropSettled();

  // Whether it has more to read, and holds less than this share of its look-ahead.
  bool HasRoom(size_t percent) const;

  // Records come in a batch at a time, by these two calls in turn. The first reads one, which is
  // then split in the background. The second puts its statements in their lanes. That touches
  // nothing of the other side, so the two may do it at once.
  Status ReadBatch();
  void AddBatch();
  bool has_large_batch() const { return batch_.is_large(); }

  // Returns once the splitter and its FieldTree are free for other uses.
  void AwaitSplitter() { batch_.Wait(); }

  // The first statement that is not settled, after DropSettled. Null at the end.
  Statement* oldest() { return statements_.empty() ? nullptr : &statements_.front(); }

  // Takes the first statement off its lane.
  static void Settle(Statement& statement);

  const Variable& VariableOf(const Statement& statement, size_t index) const {
    return variables_[statement.first_variable + index - first_variable_];
  }

  // A statement's fields for people. They last until the next call.
  const FieldList& Show(const Statement& statement) {
    AwaitSplitter();
    return splitter_.Show(statement.record->view(), statement.place);
  }

  // Whether a statement that it still holds may point to something last used at that ordinal.
  bool Holds(uint64_t ordinal) const {
    return !statements_.empty() && ordinal >= statements_.front().ordinal;
  }

  // Whether the recording ends less than so long after the statement.
  bool EndsWithin(int64_t margin_ns, const Statement& statement) const {
    if (margin_ns == 0 || !has_read_all_) return false;
    return Elapsed(statement.record->view().time_ns, last_time_ns_) < margin_ns;
  }

  // Whether the recording goes on for longer than that after its last statement.
  bool EndsIdleFor(int64_t duration_ns) const {
    return has_read_all_ && last_statement_ns_ &&
           Elapsed(*last_statement_ns_, last_time_ns_) > duration_ns;
  }

  // Whether messages of the connection may be missing between those records, both included.
  bool HasLoss(const Connection* connection, uint64_t first_record, uint64_t last_record) const;

  // Whether a loss may have taken all of a link, so that nothing is left to pair it by.
  bool MayHaveLostALink();

  uint64_t messages() const { return messages_; }
  const Ledger& events() const { return events_; }

  std::unordered_map<uint32_t, Connection> connections;  // By link id.
  Waiting<Connection> waiting;                           // By kind.

 private:
  void PrefetchAhead() const;
  void AddEvent(const Record& record);
  void AddMessage(OwnedRecord& owned, std::span<const StatementFields> statements);
  Statement& AddStatement(const Record& record, const StatementFields& fields);
  void AddFields(Connection& connection, const StatementFields& fields, Statement& statement);
  Connection& ConnectionOf(const Link& link);

  RecordSource& source_;
  Splitter& splitter_;
  LookAhead look_ahead_;
  std::string only_sender_;
  bool has_read_all_ = false;
  int64_t last_time_ns_ = INT64_MIN;
  std::optional<int64_t> last_statement_ns_;

  BlockQueue<Statement> statements_;
  std::deque<OwnedRecord> records_;
  BlockQueue<Variable> variables_;
  size_t held_bytes_ = 0;  // Of the records and the variables.
  uint64_t next_ordinal_ = 0;
  uint64_t first_variable_ = 0;
  uint64_t messages_ = 0;
  Ledger events_;
  Losses losses_of_every_link_;
  std::set<uint32_t> links_with_losses_;  // Each had no partner when it lost something.

  Batch batch_;
  std::vector<Field> variable_fields_;  // Of the statement that is being added.
};

}  // namespace wiretape::diff
