// What one recording has around the places where it differs from another.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/diff/differences.h"
#include "core/names/identity.h"
#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"

namespace wiretape {

// A sighting, less its value.
struct RunPlace {
  RunPlace(const diff::Cause& cause, const diff::Sighting& sighting)
      : record(sighting.record),
        link(sighting.link),
        entity(sighting.entity),
        message(sighting.entity.empty() ? cause.message : ""),
        field(cause.change == diff::Change::kField ? cause.detail : "") {}

  std::optional<uint64_t> record;
  std::string link;
  std::string entity;
  std::string message;  // If it is about no entity, the run is of the messages with this name.
  std::string field;    // The one that differs, as its group has it.

  auto operator<=>(const RunPlace&) const = default;
};

// The messages about one entity on one link, near one place.
struct EntityRun {
  // So many are kept on each side of the place, and the very first besides.
  static constexpr size_t kReach = 15;

  std::optional<Identity> identity;  // Who the entity is at that place.
  std::string_view property;         // What the key in the place's field stands for, or empty.
  std::vector<uint64_t> records;
  uint64_t skipped_after_first = 0;
  uint64_t skipped_at_the_end = 0;
};

using EntityRuns = std::map<RunPlace, EntityRun>;

enum class Reach : uint8_t {
  kUpToThePlaces,  // That is enough for the identities.
  kWholeInput,
};

// Reads the input once, and fills in the run at each place.
Status FillRuns(const ProtocolList& protocols, Reopen reopen, Reach reach, EntityRuns& runs);

}  // namespace wiretape
