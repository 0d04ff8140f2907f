// The flags that pick records.
#pragma once

#include <memory>

#include "cli/flags/traffic_flags.h"
#include "cli/program/command.h"
#include "core/names/kinds.h"
#include "core/protocol/selection.h"

namespace wiretape::cli {

// --player, which selects wherever --entity does.
class PlayerFlag {
 public:
  explicit PlayerFlag(const ProtocolList& protocols) : protocols_(protocols) {}

  // `help` is completed by what a player may be named by.
  void Declare(Flags& flags, std::string_view help);

  bool is_given() const { return !wanted_.empty(); }

  // Reads the inputs, if the flag was given, and adds the players that it names to the selection.
  Status AddTo(Selection& selection, TrafficFlags& traffic) const;

 private:
  const ProtocolList& protocols_;
  std::vector<std::string> wanted_;
};

// --kind, which does so too.
class KindFlag {
 public:
  explicit KindFlag(const ProtocolList& protocols) : protocols_(protocols) {}

  void Declare(Flags& flags, std::string_view help);

  bool is_given() const { return !wanted_.empty(); }

  // Reads the inputs if the flag was given, and else gives null.
  Result<std::shared_ptr<Kinds>> Find(TrafficFlags& traffic) const;

  // Find, and adds the entities to the selection.
  Status AddTo(Selection& selection, TrafficFlags& traffic) const;

 private:
  const ProtocolList& protocols_;
  std::vector<std::string> wanted_;
};

// The ids of the players' entities, and then of those of the kinds, each once.
Result<std::vector<EntityId>> EntitiesOf(const PlayerFlag& player, const KindFlag& kind,
                                         TrafficFlags& traffic);

// --records, --time, --link and --entity.
void DeclareSelection(const ProtocolList& protocols, Flags& flags, Selection& selection);
void DeclareMessageFilter(const ProtocolList& protocols, Flags& flags, Selection& selection);

Flag& DeclareEntity(const ProtocolList& protocols, Flags& flags, std::string help,
                    std::optional<EntityId>& entity);

}  // namespace wiretape::cli
