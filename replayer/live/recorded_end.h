// Choosing the link of a recording that is to be played to a live program.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape {

// One end of one recorded link.
struct RecordedEnd {
  const Protocol* protocol = nullptr;  // It can be spoken live.
  std::shared_ptr<const Link> link;    // Its version has layouts.
  bool is_client = false;
  bool has_losses = false;
  std::vector<OwnedRecord> opening;  // Its first messages, and later ones outside play.
  std::vector<std::string> notes;  // What the user should know before it is played. Safe to print.

  bool Sent(const Record& record) const { return record.context().from_client == is_client; }
};

// Reads the whole source, and takes the first link on which that end reaches play. `names` are as
// in Selection::links. An error says why no link will do.
Result<RecordedEnd> ChooseRecordedEnd(const ProtocolList& protocols, RecordSource& source,
                                      bool is_client, std::vector<std::string> names);

}  // namespace wiretape
