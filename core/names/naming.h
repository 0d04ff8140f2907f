// One protocol's part in giving names where its messages have numbers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/names/roster.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "core/value/value.h"

namespace wiretape {

// What one field means to people. Its strings are not yet safe to print.
struct Gloss {
  enum class Role : uint8_t {
    kInTitle,   // The field says only what the entity's title says, such as its kind.
    kProperty,  // It is an item of a list of properties, whose "value" is that of `name`.
    kText,      // It is a text with markup, and `value` is its words.
    kRemark,    // It stands for `value`, as a client id does for a name.
  };

  Role role;
  std::string path;
  Value value;
  std::string name;
  bool repeats_title = false;  // It is the property that gives a state's entity its name.

  // The path of the field that `value` stands for.
  std::string ValuePath() const { return role == Role::kProperty ? path + ".value" : path; }

  // "health 20", "baby" or "not baby" for a property, and else the value. Safe to print.
  std::string InWords() const;
};

using Glosses = std::vector<Gloss>;

// What a Naming is asked about: the fields of a message, or an entity as a state reports it.
struct Explained {
  Context context;
  std::string_view message;  // Its name. Empty for a state's entity.
  const Value& fields;
  const Identity* subject;  // Null if it is about no entity, or about an unknown one.
};

// This class serves a protocol that has no part of its own, by its marks and its title fields. It
// is stateless, and safe to share between threads. Names are for people only: no rule depends on
// one.
class Naming {
 public:
  // The protocol's own, or else the default.
  static const Naming& Of(const Protocol& protocol);

  constexpr Naming() = default;
  virtual ~Naming() = default;

  // Else an id means the same entity on every link.
  virtual bool HasIdsPerLink() const { return true; }

  // What a user may put before any kind that has no namespace, such as "minecraft:".
  virtual std::string_view DefaultNamespace() const { return ""; }

  // Which sort of id stands at that place of the message's `entities`.
  virtual IdSort SortOfId(const Message& /*unit*/, size_t /*index*/) const { return IdSort::kOwn; }

  // Tells the roster what a decoded message, or one part of a batch, says about who is who. `check`
  // calls it for every message, so it must pass over the others quickly.
  virtual void Note(const Protocol& protocol, const Record& record, const Message& unit,
                    Roster& roster) const;

  // Appends the glosses of the fields, which may be only those before a failure.
  virtual void Explain(const Explained& explained, Roster& roster, Glosses& glosses) const;

  // Whether Explain may find a property or a text in a decoded message. If it says no, `dump
  // --json` spares itself an Inspection.
  virtual bool HasPropertiesOrTexts(Context /*context*/, const Message& /*unit*/) const {
    return false;
  }

  // The name of the property that has that key in a list of that name, or empty.
  virtual std::string_view NameOfKey(int /*version*/, const Identity* /*entity*/,
                                     std::string_view /*list*/, int64_t /*key*/) const {
    return "";
  }

 protected:
  // Ends each entity that the message names.
  void EndAll(const Message& unit, Roster& roster) const;
};

}  // namespace wiretape
