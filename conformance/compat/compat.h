// Whether two versions of a protocol can read each other, found by writing messages with one and
// reading them with the other.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/protocol/protocol_list.h"

namespace wiretape::compat {

// One of the two things that are compared.
struct Side {
  std::string name;  // As the user gave it, without any version.
  const Protocol& protocol;
  std::optional<int> version;  // It has layouts, if it is set.
};

// From best to worst.
enum class Verdict : uint8_t {
  kAgrees,
  kNotSent,      // The writer has no such message.
  kSkips,        // The reader is older than the message, and can pass over it.
  kNotCompared,  // No such message could be made up, or the reader has no layout for it.
  kMisreads,
  kFails,
};
std::string_view Name(Verdict verdict);

// What one side makes of the other's messages of one type.
struct Reading {
  Verdict verdict = Verdict::kNotSent;
  std::string cause;  // A phrase, unless it agrees. It is safe to print.

  // The shortest message that shows a break, and what each side takes it for.
  Buffer bytes;
  Value written;  // {"message": ..., "fields": ...}
  Value read;

  // The writer's and the reader's name of each field that the two call differently.
  std::set<std::pair<std::string, std::string>> renamed;

  bool is_break() const { return verdict >= Verdict::kMisreads; }
};

struct MessageRow {
  std::string message;
  std::string direction;  // Such as "from the client". Empty if the protocol has only one.
  Reading old_reads_new;
  Reading new_reads_old;
};

struct ComparedVersions {
  int old_version = 0;
  int new_version = 0;
  std::vector<MessageRow> rows;
};

struct Comparison {
  std::string old_name;
  std::string new_name;
  std::vector<std::string> protocol_breaks;  // A phrase for each that is of no one message.
  std::vector<ComparedVersions> pairs;

  size_t CountBreaks() const;
  size_t CountNotCompared() const;
};

constexpr size_t kMaxPairsOfVersions = 1000;

// Compares each version that both sides have with itself, each two that are promised to read each
// other, and, unless `only_promised`, the newest two. A side that names a version has only that
// one. The result depends on nothing else.
Result<Comparison> Compare(const Side& old_side, const Side& new_side, bool only_promised);

}  // namespace wiretape::compat
