#include "conformance/suite/bundled_vectors.h"

#include <map>
#include <span>
#include <string>

#include "core/base/embedded_file.h"
#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape {

// The build generates this from corpora/*/vectors/.
std::span<const EmbeddedFile> EmbeddedVectors();

namespace {

// A path ends in "PROTOCOL/vectors/FILE". How it starts depends on the workspace.
std::string_view ProtocolOf(const EmbeddedFile& file) {
  const std::vector<std::string_view> path = Split(file.path, '/');
  return path[path.size() - 3];
}

}  // namespace

const std::vector<Value>& VectorsOf(std::string_view protocol) {
  static std::map<std::string, std::vector<Value>> parsed;
  const auto [entry, added] = parsed.try_emplace(std::string(protocol));
  if (!added) return entry->second;
  for (const EmbeddedFile& file : EmbeddedVectors()) {
    if (ProtocolOf(file) != protocol) continue;
    for (const std::string_view line : Split(Trim(file.text), '\n')) {
      // Some lines are about a part of a message, such as one number.
      Value vector = ParseJson(line).value();
      if (vector["message"].is_string()) entry->second.push_back(std::move(vector));
    }
  }
  return entry->second;
}

}  // namespace wiretape
