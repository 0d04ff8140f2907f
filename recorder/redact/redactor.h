// Makes records safe to share, without changing what the rules make of them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/protocol/record_decoder.h"
#include "core/record/link_editor.h"
#include "recorder/redact/message_copy.h"
#include "recorder/redact/private_fields.h"
#include "recorder/redact/pseudonyms.h"

namespace wiretape {

// Every record keeps its place, its time and its outcome. Any text or blob is taken to be private
// unless its mark or its protocol's Recorder says that it is not. Give one Redactor all the records
// of an input, so that equal values get equal pseudonyms.
class Redactor {
 public:
  // `keep_opaque` keeps the bytes that cannot be seen into, with whatever they hold.
  Redactor(const ProtocolList& protocols, bool keep_opaque)
      : protocols_(protocols), keep_opaque_(keep_opaque) {}
  Redactor(const Redactor&) = delete;

  // The result lasts until the next call. A payload that needs no change is not copied. If the
  // caller has decoded the record, passing its `message` saves doing that again.
  Record Redact(const Record& record, const Message* message = nullptr);

  // How many records had bytes that could not be seen into, apart from blobs.
  uint64_t opaque_records() const { return opaque_records_; }

 private:
  void RedactLink(Link& link);
  void RedactEnd(Endpoint& end, bool is_free_text);
  ByteView RedactMessage(const Record& record, const Message& message);

  // These take a message or one part of a batch. Each returns how many bytes are worth keeping.
  size_t RedactUnit(const Protocol& protocol, Context context, const Message& unit,
                    MessageCopy bytes);
  size_t RedactByInspecting(const Protocol& protocol, Context context, const Message& unit,
                            MessageCopy bytes);

  // Hides those in `fields_`, or the parts of a batch.
  void HideContent(const Protocol& protocol, Context context, const Message& unit,
                   MessageCopy bytes);

  const ProtocolList& protocols_;
  bool keep_opaque_;
  Pseudonyms pseudonyms_;
  LinkEditor links_{[this](Link& link) { RedactLink(link); }};
  RecordDecoder decoder_{protocols_};
  std::vector<PrivateField> fields_;
  Buffer blanked_;
  Buffer copy_;
  uint64_t opaque_records_ = 0;
};

}  // namespace wiretape
