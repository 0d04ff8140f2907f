// The fields of a message or of a state's entity, with what they mean to people.
#pragma once

#include <string>
#include <vector>

#include "core/codec/inspection.h"
#include "core/names/directory.h"

namespace wiretape {

// A field that holds an entity's id.
struct EntityField {
  std::string path;
  EntityRef ref;
  std::string id;  // The ref's, as Codec::EntityName gives it.

  std::string Title() const { return TitleOf(ref.identity, id); }
};

// It lasts until the directory's next Note.
struct Explanation {
  std::vector<EntityField> entities;  // In wire order.
  std::optional<size_t> subject;      // Which of them it is about.
  Glosses glosses;

  // The properties in words: "health 20", "baby".
  std::vector<std::string> Properties() const;
};

// Of a message, or of one part of a batch. The inspection must be that of `unit`. Without its spans
// the entities have no paths.
Explanation ExplainMessage(Directory& directory, const Record& record, const Message& unit,
                           const Inspection& inspection);

// Of an item of the "entities" that the state of an end of the link reports.
Explanation ExplainState(Directory& directory, const Link& link, const Value& entity);

// What `dump --json` has as "names", or null if there is nothing to say.
Value NamesInMessage(Directory& directory, const Record& record, const Message& message);

// Adds to a state's entity its names, and its "named_metadata".
void AddNamesToState(Directory& directory, const Link& link, Value& entity);

}  // namespace wiretape
