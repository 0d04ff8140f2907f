// Whether a reader gets from some bytes what their writer meant, though their layouts differ.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/codec/message.h"

namespace wiretape {

// A decoded message, and the context that it was decoded in.
struct DecodedIn {
  Context context;
  const Message& message;
};

struct ComparedReadings {
  // The first field that the reader gets wrong, as a phrase that is safe to print. Else empty.
  std::string misreading;

  // The first value that the writer names and the reader's enum lacks, as such a phrase. Else
  // empty.
  std::string unnamed_value;

  // False if the message has too many values for all to be compared.
  bool is_complete = true;

  // The writer's and the reader's path, for each field that the two call differently.
  std::vector<std::pair<std::string, std::string>> renamed;
};

// A field that both have must have one value, and a name of that value must not have moved to
// another. The fields between two such are paired in order, but for what lies in reserved space.
// What only one side has is no misreading.
ComparedReadings CompareReadings(const DecodedIn& written, const DecodedIn& read);

}  // namespace wiretape
