// Messages of a user's protocol, made up from its schema.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/codec/codec.h"

namespace wiretape::loaded {

struct Samples {
  // Canonical messages, as a writer sends them. They have no value that an enum does not name, and
  // no bit that flags do not. There are none if no valid message was found.
  std::vector<Buffer> messages;

  // Whether every part of the layout occurs in one of them.
  bool is_complete = false;
};

// For a type of a LoadedCodec's. As far as those can be reached, the messages take each case of
// each match, both sides of each condition, each name of each enum, and long values of each length.
Samples SamplesOf(const Codec& codec, Context context, const MessageType& type, Random random);

// What a message is to say about one entity.
struct WishedEntity {
  uint8_t number = 1;    // Each sort of id has it near its low end.
  bool is_high = false;  // The id differs at its other end too.
  uint64_t epoch = 0;
};

struct Wish {
  std::vector<WishedEntity> entities;  // More than one need a list.
  uint8_t owner = 1;                   // For an integer or a text, its name is this number.
};

// A message that mentions just those entities, with their epochs if it has any. Nothing if there is
// none.
std::optional<Buffer> SampleAbout(const Codec& codec, Context context, const MessageType& type,
                                  const Wish& wish, Random random);

}  // namespace wiretape::loaded
