// Makes the cases of one protocol and version, leaving out what the testee does not claim.
#pragma once

#include "conformance/suite/case.h"
#include "conformance/suite/generator.h"
#include "conformance/suite/suite_part.h"
#include "core/base/random.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

// A step of a case about state. A null content is the end of the link.
struct LinkEvent {
  bool received;
  std::string peer;
  Value content;  // As Codec::EncodeFields takes it, or {"hex": ...}.
};

class CaseBuilder {
 public:
  CaseBuilder(const Protocol& protocol, const Capability& capability, int version, uint64_t seed,
              std::vector<Case>& cases);

  const Codec& codec() const { return codec_; }
  int version() const { return version_; }
  bool IsInScope(const MessageType& type) const;
  bool IsInScope(std::string_view message) const;  // For a vector's, which are all sent in play.
  bool HasEveryMessageInScope() const;

  // It depends on the seed and the name, and not on which other cases there are.
  Random RandomFor(std::string_view name) const;

  // The cases that the bytes call for: their values and their bytes back, or a refusal. `stated`
  // are the fields as their source gives them, if it gives fewer than we do.
  void AddBytes(std::string_view family, std::string_view name, bool from_client, ByteView bytes,
                Level level, const Value& stated = {}) {
    AddBytesIn({version_, from_client}, family, name, bytes, level, stated);
  }
  void AddBytesIn(Context context, std::string_view family, std::string_view name, ByteView bytes,
                  Level level, const Value& stated = {});

  // The node's state is compared after every event: its entities, and `also_compared`.
  void AddStateCase(std::string_view name, const std::string& node,
                    const std::vector<LinkEvent>& events, Level level = Level::kRequired,
                    const ComparedList* also_compared = nullptr);

 private:
  std::string NameOf(std::string_view family, std::string_view name) const;

  const Protocol& protocol_;
  const Capability& capability_;
  const Codec& codec_;
  int version_;
  uint64_t seed_;

  std::vector<Case>& cases_;
};

// Parses JSON that is part of the program. Single quotes stand for double ones.
Value JsonLiteral(std::string json);

// The bundled vectors of a protocol, from other implementations.
const std::vector<Value>& VectorsOf(std::string_view protocol);
uint64_t DigestOfVectors();

}  // namespace wiretape
