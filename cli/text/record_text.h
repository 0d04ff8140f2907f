// Records as `dump` shows them. Everything returned is safe to print.
#pragma once

#include <string>

#include "core/base/palette.h"
#include "core/names/directory.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"

namespace wiretape::cli {

// "#12 0.250000 worker:1 > gateway:g0", and "~>" for a sequenced message.
std::string RecordHeading(const Record& record);

struct TextStyle {
  bool shows_hex = false;  // The line is followed by one for each field, with its offset and bytes.
  Palette palette;
};

// Each gives one line. The directory must have been told of the record, and the inspection must
// have spans.
std::string MessageText(Directory& directory, const Record& record, const Message& message,
                        const Inspection& inspection, TextStyle style = {});
std::string EventText(const Record& record, TextStyle style = {});

// Either of those, for a record that is shown without those before it.
std::string RecordText(const ProtocolList& protocols, const Record& record, TextStyle style = {});

}  // namespace wiretape::cli
