// The single changes that are made to healthy traffic, to see whether `check` notices them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "tools/mutate/recording_editor.h"

namespace wiretape::mutate {

// The worst finding that a change adds.
enum class Caught : uint8_t { kNot, kAsWarning, kAsError };

// The messages at which a change can be made. The ends are roles.
struct SiteKind {
  std::string_view message;
  std::string_view from;
  std::string_view to;

  auto operator<=>(const SiteKind&) const = default;
};

struct Mutation {
  std::string_view name;
  SiteKind site;
  Caught promised;  // The least that must come of it in a whole recording.

  // Returns false if this site does not lend itself to the change.
  std::function<bool(RecordingEditor&)> apply;
};

std::vector<Mutation> NebulaMutations();

// `edition` is "java", "bedrock" or "beta". Each has mutations of the same names.
std::vector<Mutation> MinecraftMutations(std::string_view edition);

// These suit any protocol.
inline bool CutShort(RecordingEditor& edit) {
  edit.bytes.pop_back();
  return edit.ReplaceBytes();
}

inline bool AppendByte(RecordingEditor& edit) {
  edit.bytes.push_back(1);
  return edit.ReplaceBytes();
}

inline bool Drop(RecordingEditor& edit) { return edit.Drop(); }
inline bool Repeat(RecordingEditor& edit) { return edit.Repeat(0); }

// Gives one field this value.
inline auto Sets(std::string_view field, const Value& value) {
  return [=](RecordingEditor& edit) {
    edit.fields.Set(field, value);
    return edit.Replace();
  };
}

}  // namespace wiretape::mutate
