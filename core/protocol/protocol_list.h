// The protocols that a program knows, each with its part in every layer.
//
// Shared code names no protocol. It is handed a ProtocolList, and looks up the name that a link or
// the user gives. protocols/built_in.cc makes the list of the wiretape program.
#pragma once

#include <deque>
#include <initializer_list>
#include <string_view>

#include "core/base/result.h"
#include "core/codec/codec.h"

namespace wiretape {

// Each layer defines its own part, and what it does for a protocol that lacks one.
struct Recorder;    // recorder/flows/recorder.h
struct StateModel;  // replayer/state_model.h
struct LivePart;    // replayer/live/live_part.h
struct RuleBook;    // conformance/check/rule_book.h
struct SuitePart;   // conformance/suite/suite_part.h

// Only the codec is needed. All that it points to must outlive the list.
struct Protocol {
  const Codec& codec;
  const Recorder* recorder = nullptr;
  const StateModel* states = nullptr;
  const RuleBook* rules = nullptr;
  const SuitePart* suite = nullptr;
  const LivePart* live = nullptr;

  std::string_view name() const { return codec.name(); }
};

// Keeps the order in which protocols were given, which is the order of every listing. It must
// outlive whatever it is handed to, and is safe to share between threads while nothing is added.
class ProtocolList {
 public:
  // The names must differ.
  ProtocolList(std::initializer_list<Protocol> protocols) : protocols_(protocols) {}

  // Fails if the name is taken. Pointers to the other protocols stay valid.
  Status Add(const Protocol& protocol);

  // Each gives null for an unknown name, which a trace from a later release may well hold.
  const Protocol* Find(std::string_view name) const;
  const Codec* FindCodec(std::string_view name) const;

  // For a name that the user gave. The error lists the known ones.
  Result<const Protocol*> Named(std::string_view name) const;

  auto begin() const { return protocols_.begin(); }
  auto end() const { return protocols_.end(); }

 private:
  std::deque<Protocol> protocols_;
};

}  // namespace wiretape
