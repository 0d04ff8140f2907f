// Supplies what a hook cannot know, and so leaves out of its JSON Lines: the version, who the peers
// are, and the class in which a message came. docs/json-lines.md says what is learnt from what.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/recent_map.h"
#include "core/json_lines/json_lines_reader.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "recorder/flows/record_queue.h"
#include "recorder/flows/recorder.h"

namespace wiretape {

// Records leave in the order in which they came, but wait while a link's handshake is awaited.
//
//   completer.Add(*parser.Parse(line).value(), parser);
//   while (const Record* record = completer.Pop()) Use(*record);
class LineCompleter {
 public:
  // A link waits no longer than `patience_ns`, by the lines' own times. The list must outlive it.
  LineCompleter(const ProtocolList& protocols, int64_t patience_ns)
      : protocols_(protocols), queue_(protocols, patience_ns) {}

  // Takes the record that the parser made last, and tells the parser of a version that it learns.
  void Add(Record record, LineParser& parser);

  // Takes a kDamage record in place of a line that could not be parsed.
  void AddDamage(int64_t time_ns, std::string_view detail);

  // Null if no record may leave yet. It lasts until the next call of either function.
  const Record* Pop();

  // Lets all the records that wait leave as they are.
  void StopWaiting();

  // Which versions were taken from other links.
  const std::set<std::string>& notes() const { return queue_.servers().notes(); }

 private:
  static constexpr size_t kRememberedLinks = 50'000;

  // A link of which something is to be learnt. The queue and the namer know ends by their
  // addresses, so its draft has made-up ones.
  struct Learning {
    std::shared_ptr<LinkDraft> draft;
    std::unique_ptr<LinkNamer> namer;

    // The latest result of Complete, and what it was made of.
    std::shared_ptr<const Link> stated;
    std::shared_ptr<const Link> complete;
  };

  // What goes with each record in the queue.
  struct Waiting {
    std::shared_ptr<const Link> stated;
    std::shared_ptr<Learning> learning;  // Null if the line has said all.
    bool states_version = false;
  };

  std::shared_ptr<Learning> StartLearning(const Record& first, const Recorder& recorder);
  std::string AddressFor(const Link& link, int side) const;

  // The link as its lines state it, with what they leave out as it was learnt.
  static const Link& Complete(const Waiting& waiting, const Link& learnt);

  const ProtocolList& protocols_;
  RecordQueue queue_;
  std::deque<Waiting> waiting_;
  RecentMap<uint32_t, std::shared_ptr<Learning>> learning_{kRememberedLinks};  // By link id.
  std::string local_name_;  // Of the present recording. Empty before its first link.
  Waiting popped_;
  Record record_;
};

// The records of the files, completed. Several files must be the parts of one recording, in order.
std::unique_ptr<RecordSource> OpenJsonLines(const ProtocolList& protocols, std::vector<Input> parts,
                                            LineDefaults defaults);

}  // namespace wiretape
