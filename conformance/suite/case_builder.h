// Makes the cases of one protocol and version, leaving out what the testee does not claim.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/suite/case.h"
#include "conformance/suite/generator.h"
#include "conformance/suite/suite_part.h"
#include "core/base/random.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

// Something that happens on a link of the node under test, in a case about state.
struct LinkEvent {
  bool received = true;  // Otherwise the node sends it.
  std::string peer;      // "role:name"
  // A message as Codec::EncodeFields takes it, or {"hex": ...}. Null means that the link ends.
  Value content;
  bool is_cut = false;  // It arrives without its last byte, and so is malformed.
  // It is about an entity that it does not name, so whether it is dropped is judged all the same.
  bool implies_entity = false;
};

// What a vector's source says of it, beyond its bytes.
struct Stated {
  // If it is an object, only the fields that it has are compared: the source gives fewer than we
  // do.
  Value fields;

  // If it is not empty, a reader may take the vector for this message, as the protocol's own does.
  Buffer altered;

  // If it is not null, it is what decoding must give, in place of the exact fields.
  Value loosened;
};

// Callers say what to ask. The answers come from our own codec and reference states.
class CaseBuilder {
 public:
  // It appends to `cases`. All that it is given must outlive it.
  CaseBuilder(const Protocol& protocol, const Capability& capability, int version, uint64_t seed,
              std::vector<Case>& cases);

  const Codec& codec() const { return codec_; }
  int version() const { return version_; }

  // Whether the testee claims any operation on the message. One that names no messages claims all
  // that are not peripheral.
  bool IsInScope(const MessageType& type) const;
  // The same, for a message that is known not to be peripheral, as those of the vectors are.
  bool IsInScope(std::string_view message) const;
  // Whether it claims "*", which takes in the peripheral messages too.
  bool HasEveryMessageInScope() const;

  // It depends on the seed and the name, and not on which other cases there are.
  Random RandomFor(std::string_view name) const;

  // Adds a case for each operation that is claimed, named
  // "FAMILY/PROTOCOL/VERSION/MESSAGE/NAME/OP". It asks for the values or the bytes of the message,
  // or for a refusal if that is malformed. Opaque bytes add nothing. The protocol may weaken
  // `grade`.
  void AddBytes(std::string_view family, std::string_view name, bool from_client, ByteView bytes,
                Grade grade, const Stated& stated = {}) {
    AddBytesIn({version_, from_client}, family, name, bytes, grade, stated);
  }
  // The same, in any phase.
  void AddBytesIn(Context context, std::string_view family, std::string_view name, ByteView bytes,
                  Grade grade, const Stated& stated = {});

  // The same, for a value that an implementation may refuse or replace. Only how it is spelt
  // counts, so there is no case about decoding.
  void AddSpelling(Context context, std::string_view name, ByteView bytes);

  // Adds required cases that ask for the refusal of bytes which were meant as a message of the
  // type, even if they no longer show that.
  void AddRefusal(Context context, const MessageType& type, std::string_view name, ByteView bytes);

  // Adds a required case about encoding fields which no decoder gives, such as a number that must
  // be rounded. They must be complete, since the testee gets them as they are.
  void AddEncoding(std::string_view name, std::string_view message, const Value& fields);

  // Adds the cases of the operation "describe", if that is claimed. The models are messages of the
  // type, whose fields get distinctive values in turn.
  void AddDescriptions(Context context, const MessageType& type, std::span<const Buffer> models);
  bool Claims(Operation operation) const;
  bool ClaimsRole(std::string_view role) const;

  // Adds a case in which the node's state is compared after every event: its entities, and
  // `also_compared`. It adds nothing if the role is not claimed, or the version lacks one of the
  // messages. Fields that cannot be encoded are a bug in the caller, and end the program.
  void AddStateCase(std::string_view name, const std::string& node,
                    const std::vector<LinkEvent>& events, Grade grade = kRequired,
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

// Parses JSON that is part of the program, so a mistake in it ends the program. Single quotes stand
// for double ones.
Value JsonLiteral(std::string json);

}  // namespace wiretape
