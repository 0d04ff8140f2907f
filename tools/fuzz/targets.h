// What the fuzzers run. Each takes any bytes, and aborts if a property does not hold.
#pragma once

#include <span>
#include <string_view>

#include "core/record/record_source.h"

namespace wiretape::fuzz {

struct Target {
  std::string_view name;
  void (*run)(std::string_view protocol, ByteView input);
  std::string_view protocol;

  void Run(ByteView input) const { run(protocol, input); }
};

std::span<const Target> AllTargets();

// Each function's comment gives the form of its input, which seeds.py writes.
void FuzzTrace(std::string_view protocol, ByteView input);
void FuzzFile(std::string_view protocol, ByteView input);
void FuzzPackets(std::string_view protocol, ByteView input);
void FuzzDeframer(std::string_view protocol, ByteView input);
void FuzzCodec(std::string_view protocol, ByteView input);
void FuzzDiff(std::string_view protocol, ByteView input);
void FuzzLive(std::string_view protocol, ByteView input);
void FuzzSchema(std::string_view protocol, ByteView input);
void FuzzUsersSchema(std::string_view protocol, ByteView input);
void FuzzEngine(std::string_view protocol, ByteView input);
void FuzzTestee(std::string_view protocol, ByteView input);

void Insist(bool holds, std::string_view property);

// Gives the records to the rules, the states, the redactor and diff, and through a trace and back.
void Exercise(RecordSource& source);

}  // namespace wiretape::fuzz
