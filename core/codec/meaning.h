// What a protocol's messages and fields mean to a comparison of two runs.
#pragma once

#include <cstdint>
#include <string_view>

namespace wiretape {

// Whatever has no meaning here, and no Mark, must be equal in both runs.
enum class Meaning : uint8_t {
  kPlain,

  // Of a message: a timer or the network decides when it is sent, as with a keep-alive.
  kKeepAlive,

  // Of a field.
  kIncidental,  // It differs from run to run, as a time, a port or a token does.
  kPresence,    // The same, but whether it is there at all counts.
  kLabel,       // An id of something other than an entity. Only which are equal matters.
  kTopic,       // A label that a message is about, if it is about no entity. A player's id is one.
  kKind,        // What sort of entity a spawn creates.
  kPlace,       // Messages are related if they agree in these, as those of one chunk do.
  kQuantity,    // An integer that measures something, and so may be within a tolerance.

  // Of a field that refers to an entity, in a way that its Mark does not say.
  kEntityOrZero,    // Its id, or 0 for none.
  kEntityPlusOne,   // One more than its id, or 0 for none.
  kEntityOrNumber,  // Its id in some messages, and something else in others.
  kSecondId,        // Its other id, in a protocol that gives it two.

  // Of a list.
  kKeyedList,     // Its items are told apart by a key, and their order means nothing.
  kSeparateItems  // Each item could as well have been sent in a message of its own.
};

// A pattern is names with dots between them, such as "entity_metadata.metadata". It matches each
// message or field whose path from the message's name ends so. "*" stands for any one name, and a
// list's name may be followed by a key or an index in brackets. The entities of a reference state
// count as messages called "state". Of several rows that match, the first holds.
struct MeaningRow {
  std::string_view pattern;
  Meaning meaning;
  // For kKeyedList, the name of the items' key. For kPlace, what it places. A kQuantity that has
  // one is a kPlace while there is no tolerance.
  std::string_view key;
};

}  // namespace wiretape
