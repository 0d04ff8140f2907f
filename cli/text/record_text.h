// Records as `dump` shows them. Everything returned is safe to print.
#pragma once

#include <string>

#include "core/protocol/game_values.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"

namespace wiretape::cli {

// "#12 0.250000 worker:1 > gateway:g0", and "~>" for a sequenced message.
std::string RecordHeading(const Record& record);

// One line. With `hex`, it is followed by one for each field, with its offset and bytes.
std::string RecordText(const ProtocolList& protocols, const Record& record, bool hex = false,
                       GameValues* game = nullptr);

}  // namespace wiretape::cli
