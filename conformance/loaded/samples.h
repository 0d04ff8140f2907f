// Messages of a user's protocol, made up from its schema.
#pragma once

#include <optional>
#include <vector>

#include "conformance/loaded/sampler.h"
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

// A message that mentions just those entities, with their epochs if it has any. Nothing if there is
// none.
std::optional<Buffer> SampleAbout(const Codec& codec, Context context, const MessageType& type,
                                  const Wish& wish, Random random);

}  // namespace wiretape::loaded
